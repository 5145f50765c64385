#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/case_name.hpp"

namespace cuconform {

// The cases of any sweep that have each of some axes at one of some values.
struct CasePattern {
  struct Condition {
    // The axis.
    std::string name;
    // If there are none, the whole numbers from `min` to `max`.
    std::vector<std::string> values;
    std::optional<int> min;
    std::optional<int> max;
  };

  std::vector<Condition> conditions;

  // True also of a term on which it has no condition.
  bool admits(const Term& term) const;

  bool matches(const Terms& terms) const;
};

}  // namespace cuconform
