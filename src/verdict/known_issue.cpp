#include "verdict/known_issue.hpp"

#include <algorithm>
#include <charconv>

namespace cuconform {

std::vector<int> parse_version(std::string_view text) {
  std::vector<int> numbers;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [next, error] = std::from_chars(at, end, numbers.emplace_back());
    if (error != std::errc() || numbers.back() < 0 || (next != end && *next != '.')) {
      return {};
    }
    if (next == end) {
      return numbers;
    }
    at = next;
  }
}

bool KnownIssue::concerns(const TestResult& result, const Machine& machine) const {
  std::vector<int> version =
      parse_version(component == "driver"    ? machine.driver
                    : component == "runtime" ? machine.runtime
                                             : fact_in(machine.components, component));
  if (result.name != test || version.empty() || version < from) {
    return false;
  }
  if (result.symptoms.empty()) {
    return result.unsupported.empty();
  }
  version.resize(std::min(version.size(), through.size()));
  return version <= through && result.symptoms == std::vector{entry.symptom};
}

}  // namespace cuconform
