#include "verdict/case_pattern.hpp"

#include <algorithm>
#include <charconv>

#include "record/record.hpp"

namespace cuconform {
namespace {

bool holds(const CasePattern::Condition& condition, const std::string& value) {
  if (!condition.values.empty()) {
    return std::ranges::count(condition.values, value) > 0;
  }
  int number = 0;
  const char* end = value.data() + value.size();
  const auto [next, error] = std::from_chars(value.data(), end, number);
  return error == std::errc() && next == end && number >= condition.min.value_or(number) &&
         number <= condition.max.value_or(number);
}

}  // namespace

bool CasePattern::admits(const Term& term) const {
  const Condition* condition = find_named(conditions, term.name);
  return condition == nullptr || holds(*condition, term.value);
}

bool CasePattern::matches(const Terms& terms) const {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    const Term* term = find_named(terms, condition.name);
    return term != nullptr && holds(condition, term->value);
  });
}

}  // namespace cuconform
