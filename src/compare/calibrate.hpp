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
// No bound is looser than the one that its metric has in the runs. Throws InputError for runs that
// are unfit, and for a figure beyond that bound unless `accept`.
std::string calibrate(const std::vector<NamedRun>& runs, bool accept = false);

}  // namespace cuconform
