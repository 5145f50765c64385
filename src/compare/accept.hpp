// Known issues made from what failed in a run.
#pragma once

#include <cstddef>
#include <string>

#include "record/record.hpp"

namespace cuconform {

struct Accepted {
  // A threshold file.
  std::string text;
  std::size_t entries = 0;
};

// An entry for each new fault and each failed metric of a judged run, which excuses just those
// tests, cases, symptoms and figures. Throws InputError, naming `name`, if there is none.
Accepted accept(const Run& run, const std::string& name);

}  // namespace cuconform
