// A judged run on a terminal.
#pragma once

#include "record/record.hpp"
#include "report/format/screen.hpp"

namespace cuconform {

// What follows ctest's own output. It stays short however many tests failed.
void show_summary(Screen& screen, const Run& run);

// The summary with every metric and every failure.
void show_report(Screen& screen, const Run& run);

}  // namespace cuconform
