// What `cuconform doctor` found, on a terminal.
#pragma once

#include "record/record.hpp"
#include "report/format/screen.hpp"

namespace cuconform {

// The verdict and the problems first, then the machine and each GPU.
void show_examination(Screen& screen, const Run& run);

// What is known already, while the driver keeps the user waiting.
void show_slow_start(Screen& screen, const Machine& machine, double deadline_seconds);

}  // namespace cuconform
