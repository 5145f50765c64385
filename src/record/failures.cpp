#include "record/failures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

namespace cuconform {

std::string symptom_with_call(const std::string& symptom, const std::optional<Stop>& stop) {
  return stop && !stop->call.empty() ? symptom + " in " + stop->call : symptom;
}

std::vector<FailedCase> failures_of(const TestResult& test) {
  if (has_failed_cases(test)) {
    return test.cases->failed;
  }
  const std::optional<KnownIssueMatch>& issue = test.known_issue;
  const bool excused = issue && issue->symptom == fmt::format("{}", fmt::join(test.symptoms, ", "));
  // Records of 0.1.0 know an entry only by its summary.
  const std::string id = !excused ? test.returned : issue->id.empty() ? issue->summary : issue->id;
  std::vector<FailedCase> failures;
  failures.reserve(test.symptoms.size());
  for (const std::string& symptom : test.symptoms) {
    failures.push_back({.symptom = symptom, .fault_id = id, .excused = excused});
  }
  if (!failures.empty()) {
    failures.front().message = test.message;
    failures.back().stop = test.stop;
  }
  return failures;
}

std::vector<FailedCase> unexcused_failures_of(const TestResult& test) {
  std::vector<FailedCase> failures = failures_of(test);
  std::erase_if(failures, std::mem_fn(&FailedCase::excused));
  return failures;
}

void add_failed_cases(TestResult& test, std::vector<FailedCase> failed) {
  if (failed.empty()) {
    return;
  }
  std::ranges::move(failures_of(test), std::back_inserter(failed));
  test.stop.reset();
  test.symptoms.clear();
  for (const FailedCase& each : failed) {
    add_once(test.symptoms, each.symptom);
  }
  test.message = fmt::format("{}: {}", failed.front().name, failed.front().message);
  test.cases = test.cases.value_or(Cases{});
  test.cases->failed = std::move(failed);
}

std::vector<Fault> merged_faults(const std::vector<Fault>& of_all_gpus) {
  std::vector<Fault> sorted = of_all_gpus;
  std::ranges::stable_sort(sorted, std::greater(), &Fault::state);
  std::vector<Fault> merged;
  for (Fault& fault : sorted) {
    if (find_fault(merged, fault.id) == nullptr) {
      merged.push_back(std::move(fault));
    }
  }
  return merged;
}

std::vector<Fault> faults_of(const Run& run) {
  std::vector<Fault> all;
  for (const Gpu& gpu : run.gpus) {
    all.insert(all.end(), gpu.faults.begin(), gpu.faults.end());
  }
  return merged_faults(all);
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (std::ranges::count(texts, text) == 0) {
    texts.push_back(text);
  }
}

}  // namespace cuconform
