#include "verdict/known_issue.hpp"

#include <algorithm>

#include "record/components.hpp"
#include "record/failures.hpp"

namespace cuconform {

std::optional<Listing::Release> KnownIssue::release_on(const Machine& machine) const {
  const Version version = parse_version(version_of(machine, component));
  return version.empty() ? std::nullopt : std::optional(releases.place_of(version));
}

bool KnownIssue::is_expected_on(const Machine& machine) const {
  return release_on(machine) == Listing::Release::affected;
}

bool KnownIssue::lists(const std::string& test) const {
  return std::ranges::count(tests, test) > 0;
}

bool KnownIssue::claims(const Terms& terms) const {
  return std::ranges::any_of(cases, [&](const CasePattern& it) { return it.matches(terms); });
}

bool KnownIssue::describes(const FailedCase& failure) const {
  return std::ranges::count(symptoms, of_one_test
                                          ? failure.symptom
                                          : symptom_with_call(failure.symptom, failure.stop)) > 0;
}

}  // namespace cuconform
