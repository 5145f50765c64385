// One small case of each fault that some cuSPARSE has, which runs as a test of its own:
// SparseEdges.KnownFaultsAreGone/<name>. thresholds/known-issues.yaml says which releases have it.
#pragma once

#include <string>
#include <vector>

#include "record/case_name.hpp"

namespace cuconform::sparse {

struct Trigger {
  std::string name;
  const char* space;
  // As in a case's name. Any other axis has its first choice, and the route is eager.
  const char* choices;
};

const std::vector<Trigger>& triggers();

Terms case_of(const Trigger& trigger);

}  // namespace cuconform::sparse
