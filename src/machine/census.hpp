// Accounts for each GPU that CUDA does not list: it is hidden on purpose, or it has failed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "machine/evidence.hpp"

namespace cuconform {

struct Census {
  // A line each, as in "0000:3b:00.0: hidden by CUDA_VISIBLE_DEVICES".
  std::vector<std::string> hidden;
  // One for all that have failed.
  std::optional<Problem> problem;
};

Census take_census(const Sightings& seen);

}  // namespace cuconform
