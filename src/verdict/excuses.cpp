#include "verdict/excuses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "record/failures.hpp"

namespace cuconform {
namespace {

// An entry replaces an earlier one of its id, also in a record that is judged anew.
void forget(const std::string& id, Gpu& gpu) {
  std::erase_if(gpu.faults, [&](const Fault& it) { return it.id == id; });
  for (TestResult& test : gpu.tests) {
    if (test.known_issue && test.known_issue->id == id) {
      test.known_issue.reset();
    }
    test.returned = test.returned == id ? "" : test.returned;
    for (std::size_t i = 0; test.cases && i < test.cases->failed.size(); ++i) {
      if (FailedCase& each = test.cases->failed[i]; each.fault_id == id) {
        each.fault_id.clear();
        each.excused = false;
      }
    }
  }
  for (MetricResult& metric : gpu.metrics) {
    if (metric.fault_id == id) {
      metric.fault_id.clear();
      metric.excused_to.reset();
    }
  }
}

class Entry {
 public:
  Entry(const KnownIssue& issue, Listing::Release release) : issue_(issue), release_(release) {}

  void match_cases(TestResult& test) const {
    for (FailedCase& each : test.cases->failed) {
      if (!each.excused && issue_.describes(each) && issue_.claims(parse_case_name(each.name))) {
        mark(test, each);
      }
    }
  }

  // It takes all that is left of the test's failures, or none.
  void match_test(TestResult& test) const {
    const std::vector<FailedCase> left =
        has_failed_cases(test) ? unexcused_failures_of(test) : failures_of(test);
    if (left.empty() ||
        !std::ranges::all_of(left, [&](const FailedCase& it) { return issue_.describes(it); })) {
      return;
    }
    if (has_failed_cases(test)) {
      for (FailedCase& each : test.cases->failed) {
        if (!each.excused) {
          mark(test, each);
        }
      }
    } else if (expected()) {
      excuse(test);
    } else {
      test.returned = issue_.id;
    }
  }

  void match_metric(MetricResult& metric) const {
    const auto found = issue_.metrics.find(metric.name);
    if (found == issue_.metrics.end() || !metric.bound || !expected()) {
      return;
    }
    metric.fault_id = issue_.id;
    // The side on which the entry is silent keeps its bound.
    Bound& to = metric.excused_to.emplace(found->second);
    to.min = to.min ? to.min : metric.bound->min;
    to.max = to.max || to.max_relative ? to.max : metric.bound->max;
  }

  void note_in(Gpu& gpu) const {
    Fault* fault = find_fault(gpu.faults, issue_.id);
    if (fault == nullptr) {
      fault = &gpu.faults.emplace_back(Fault{issue_.id});
    }
    // Of several entries for one fault, one that holds for this release speaks for it.
    if (!fault->listing || expected()) {
      *fault = {issue_.id,   issue_.summary, issue_.reference,
                issue_.file, issue_.line,    fault->listing.value_or(Listing{})};
      fault->listing->release = release_;
    }
    Listing& listing = *fault->listing;
    listing.in_sweeps = !issue_.cases.empty();
    for (const std::string& test : issue_.tests) {
      add_once(listing.tests, test);
    }
    for (const auto& [name, bound] : issue_.metrics) {
      add_once(listing.metrics, name);
    }
  }

  const KnownIssue& issue() const { return issue_; }

 private:
  bool expected() const { return release_ == Listing::Release::affected; }

  void excuse(TestResult& test) const {
    test.known_issue = {fmt::format("{}", fmt::join(test.symptoms, ", ")),
                        issue_.summary,
                        issue_.reference,
                        issue_.file,
                        issue_.line,
                        issue_.id};
  }

  void mark(TestResult& test, FailedCase& each) const {
    each.fault_id = issue_.id;
    each.excused = expected();
    if (std::ranges::all_of(test.cases->failed, &FailedCase::excused)) {
      excuse(test);
    }
  }

  const KnownIssue& issue_;
  Listing::Release release_;
};

void match(const std::vector<Entry>& entries, TestResult& test) {
  if (has_failed_cases(test)) {
    for (const Entry& entry : entries) {
      entry.match_cases(test);
    }
  }
  for (const Entry& entry : entries) {
    if (entry.issue().lists(test.name)) {
      entry.match_test(test);
    }
  }
  if (test.cases) {
    test.cases->excused.clear();
    for (const FailedCase& each : test.cases->failed) {
      if (each.excused) {
        ++test.cases->excused[each.fault_id];
      }
    }
  }
}

}  // namespace

void apply_known_issues(const std::vector<KnownIssue>& issues, const Machine& machine, Gpu& gpu) {
  std::vector<Entry> entries;
  for (const KnownIssue& issue : issues) {
    if (!issue.of_one_test) {
      forget(issue.id, gpu);
    }
    if (const std::optional<Listing::Release> release = issue.release_on(machine)) {
      entries.emplace_back(issue, *release).note_in(gpu);
    }
  }
  for (TestResult& test : gpu.tests) {
    match(entries, test);
  }
  for (MetricResult& metric : gpu.metrics) {
    for (const Entry& entry : entries) {
      entry.match_metric(metric);
    }
  }
}

}  // namespace cuconform
