// A case of a sweep is named by all of its choices, as in "routine=spmm types=f32 route=graph".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuconform {

struct Term {
  // The axis.
  std::string name;
  std::string value;

  bool operator==(const Term&) const = default;
};

using Terms = std::vector<Term>;

std::string case_name(const Terms& terms);

// Of two terms for one axis the later holds, in the earlier one's place. A word without `=` has an
// empty value.
Terms parse_case_name(std::string_view name);

}  // namespace cuconform
