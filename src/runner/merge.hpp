#pragma once

#include <string>

#include "base/tree.hpp"
#include "record/record.hpp"
#include "runner/run_directory.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {

// A GPU of that model with this one outcome, judged.
Gpu judge_outcome(const Outcome& outcome, const std::string& model, const Run& run,
                  const Thresholds& thresholds);

// The first record with all that the preflights and the entries saved, finished and judged.
Run merge_run(const Tree& tree, const RunDirectory& directory);

}  // namespace cuconform
