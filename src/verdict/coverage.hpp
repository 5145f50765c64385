// Whether a run checked all that it was asked to.
#pragma once

#include <vector>

#include "record/record.hpp"

namespace cuconform {

// Every test of the main job has a result on every GPU.
bool is_complete(const Run& run);

// It was interrupted, nothing ran, it lacks tests that it claims, or it has the wrong number of
// GPUs. Its GPUs must have their verdicts.
std::vector<Problem> shortfalls_of(const Run& run);

}  // namespace cuconform
