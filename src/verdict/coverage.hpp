// Whether a run checked all that it was asked to.
#pragma once

#include <vector>

#include "record/record.hpp"

namespace cuconform {

// It was interrupted, nothing ran, or it has the wrong number of GPUs. Its GPUs must have their
// verdicts.
std::vector<Problem> shortfalls_of(const Run& run);

}  // namespace cuconform
