// What a test binary tells its supervisor: a line of JSON when a test starts, and one when it ends.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

// Names the file that a supervised binary appends its journal to.
inline constexpr const char* journal_variable = "CUCONFORM_JOURNAL";

// A test's result with the metrics that it measured.
struct Outcome {
  TestResult test;
  std::vector<MetricResult> metrics;
};

struct JournalLine {
  std::string test;
  // Absent when the test starts.
  std::optional<Outcome> outcome;
};

}  // namespace cuconform
