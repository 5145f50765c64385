#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

struct NamedRun {
  // The path, for errors.
  std::string name;
  Run run;
};

// A commented threshold file: a baseline if the runs are of one machine, else a model's envelope.
// Throws InputError for runs that are unfit.
std::string calibrate(const std::vector<NamedRun>& runs);

}  // namespace cuconform
