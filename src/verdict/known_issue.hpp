// An entry of `known_issues`: one fault, where it shows, and which releases have it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "verdict/case_pattern.hpp"
#include "verdict/releases.hpp"

namespace cuconform {

struct KnownIssue {
  std::string id;
  std::string summary;
  std::string reference;
  std::string file;
  int line = 0;
  // It has the form with one `test`, and its summary for an id. Such entries add to each other,
  // and take a hang or a crash in any call.
  bool of_one_test = false;

  // One of all_components().
  std::string component;
  Releases releases;
  // It faults the device.
  bool disruptive = false;

  std::vector<std::string> tests;
  std::vector<CasePattern> cases;
  std::vector<std::string> symptoms;
  // How far each may go.
  std::map<std::string, Bound> metrics;

  // Nothing if the machine's version is unknown.
  std::optional<Listing::Release> release_on(const Machine& machine) const;
  bool is_expected_on(const Machine& machine) const;

  bool lists(const std::string& test) const;
  bool claims(const Terms& terms) const;
  bool describes(const FailedCase& failure) const;
};

}  // namespace cuconform
