#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

// The numbers of a dotted version; none if it is not one.
std::vector<int> parse_version(std::string_view text);

struct KnownIssue {
  std::string test;
  // "driver", "runtime" or a library.
  std::string component;
  // Both ends belong to the range, and a short one stands for all that start with it: 580 takes in
  // 580.178.04.
  std::vector<int> from;
  std::vector<int> through;
  KnownIssueMatch entry;

  // Whether it excuses the test's failure or, if the test passed, can be reported as fixed.
  bool concerns(const TestResult& result, const Machine& machine) const;
};

}  // namespace cuconform
