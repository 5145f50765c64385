// How a test failed, whether as a whole or in some of its cases.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

// Stands in `unsupported` for a test that has only cases which are expected to fault the device.
inline constexpr const char* not_tried_reason =
    "not tried: expected to fault the device; -L disruptive tries it";

// With the call of a hang or a crash, as in "timeout in cudaLaunchKernel".
std::string symptom_with_call(const std::string& symptom, const std::optional<Stop>& stop);

inline bool has_failed_cases(const TestResult& test) {
  return test.cases && !test.cases->failed.empty();
}

// A sweep's failed cases. For another test, a nameless one for each symptom.
std::vector<FailedCase> failures_of(const TestResult& test);

// Those of them that nothing excuses.
std::vector<FailedCase> unexcused_failures_of(const TestResult& test);

// Makes the test's own failures nameless cases after `failed`, and gives it the symptoms of all.
void add_failed_cases(TestResult& test, std::vector<FailedCase> failed);

// Each fault once, as the GPU that tells the most of it has it; the new ones first.
std::vector<Fault> merged_faults(const std::vector<Fault>& of_all_gpus);
std::vector<Fault> faults_of(const Run& run);

// The element of `faults` with this id, or null.
auto* find_fault(auto& faults, const std::string& id) {
  const auto found = std::ranges::find(faults, id, &Fault::id);
  return found == faults.end() ? nullptr : &*found;
}

// Appends `text` unless it is there.
void add_once(std::vector<std::string>& texts, const std::string& text);

}  // namespace cuconform
