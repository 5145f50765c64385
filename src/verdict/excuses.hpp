// Matches what failed on a GPU with the known issues.
#pragma once

#include <vector>

#include "record/record.hpp"
#include "verdict/known_issue.hpp"

namespace cuconform {

// Marks each failed test, case and metric with the fault that it is, and notes the entries in the
// GPU's faults. The metrics must have their bounds. What other entries have excused stays so.
void apply_known_issues(const std::vector<KnownIssue>& issues, const Machine& machine, Gpu& gpu);

}  // namespace cuconform
