// What a judged record says of the run as a whole.
#pragma once

#include <vector>

#include "base/errors.hpp"
#include "record/record.hpp"

namespace cuconform {

// The run's own problems and its shortfalls. Those of a single GPU are not among them.
std::vector<Problem> problems_of(const Run& run);

// Whether tests can run on it, whatever else is wrong.
bool can_start(const Gpu& gpu);

ExitCode exit_code(Verdict verdict);
ExitCode exit_code(const Run& run);

}  // namespace cuconform
