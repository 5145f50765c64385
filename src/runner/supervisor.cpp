#include "runner/supervisor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/environment.hpp"
#include "record/failures.hpp"
#include "record/status.hpp"
#include "record/store.hpp"
#include "runner/ctest_labels.hpp"
#include "runner/entries.hpp"
#include "runner/launch.hpp"
#include "runner/merge.hpp"
#include "runner/probe.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

// Beyond this many, a sweep is red enough, and each costs a process and may log an Xid message.
constexpr std::size_t most_unexpected_restarts = 8;

// Any filter but the label would select the entry too, and so would none.
bool ctest_asks_for_disruptive() {
  std::vector<std::string> arguments;
  std::ifstream words(fmt::format("/proc/{}/cmdline", ::getppid()));
  for (std::string word; std::getline(words, word, '\0');) {
    arguments.push_back(word);
  }
  return asks_for_label(arguments, disruptive_label);
}

class Supervisor {
 public:
  Supervisor(const Tree& tree, const RunDirectory& directory, int gpu_index,
             const std::string& name)
      : tree_(tree),
        directory_(directory),
        run_(load_run(directory.path())),
        gpu_(directory.load_gpu(gpu_index).value()),
        thresholds_(Thresholds::load(tree, user_threshold_files())),
        issues_(thresholds_.known_issues(gpu_.name)),
        stem_(directory.new_stem(gpu_index, name)),
        disruptive_(name == disruptive_entry) {
    if (disruptive_) {
      std::ranges::copy_if(
          run_.declarations, std::back_inserter(pending_), [&](const Declaration& it) {
            return it.kind == TestKind::conformance && (it.sweep || disruption_by(it) != nullptr);
          });
      return;
    }
    const std::vector<Entry> entries = entries_of(run_.declarations);
    const Entry* entry = find_named(entries, name);
    if (entry == nullptr) {
      throw InputError(fmt::format("the manifest has no entry {}", name));
    }
    for (const Declaration& test : entry->tests) {
      if (const KnownIssue* issue = disruption_by(test)) {
        outcomes_.push_back({{.name = test.name,
                              .unsupported = not_tried_reason,
                              .cases = Cases{.not_tried = 1, .withheld = {{issue->id, 1}}}}});
      } else {
        pending_.push_back(test);
      }
    }
  }

  ExitCode run() {
    // If this process is killed too, what it has saved by then is red.
    save("The entry was stopped before this test ended");
    while (!pending_.empty() && can_start(gpu_)) {
      for (Outcome& outcome : launch(pending_)) {
        if (const Declaration* test = find_named(pending_, outcome.test.name)) {
          finish_sweep(outcome, *test);
          settle(outcome, *test);
          std::erase_if(pending_,
                        [&](const Declaration& it) { return it.name == outcome.test.name; });
          outcomes_.push_back(std::move(outcome));
        }
      }
    }
    save("The GPU no longer answers");

    Verdict worst = pending_.empty() ? Verdict::unsupported : Verdict::fail;
    for (const Outcome& outcome : outcomes_) {
      const Gpu judged = judge_alone(outcome);
      print(judged);
      worst = std::max(worst, judged.verdict);
    }
    return worst == Verdict::unsupported ? ExitCode::skipped : exit_code(worst);
  }

 private:
  // The fault for which the test is expected to fault the device, or null.
  const KnownIssue* disruption_by(const Declaration& test) const {
    const auto found = std::ranges::find_if(issues_, [&](const KnownIssue& it) {
      return it.disruptive && it.lists(test.name) && it.is_expected_on(run_.machine);
    });
    return found == issues_.end() ? nullptr : &*found;
  }

  std::vector<std::string> tests_expected_to_hang() const {
    std::vector<std::string> tests;
    for (const KnownIssue& issue : issues_) {
      const auto is_hang = [](const std::string& it) { return it.starts_with(symptom::timeout); };
      if (issue.is_expected_on(run_.machine) && std::ranges::any_of(issue.symptoms, is_hang)) {
        tests.insert(tests.end(), issue.tests.begin(), issue.tests.end());
      }
    }
    return tests;
  }

  // Those of `tests` that are in the binary of the first.
  std::vector<Outcome> launch(std::vector<Declaration> tests, std::optional<Outcome> resumed = {}) {
    const std::string binary = tests.front().binary;
    std::erase_if(tests, [&](const Declaration& it) { return it.binary != binary; });
    std::string visible = gpu_.uuid;
    for (const Gpu& other : run_.gpus) {
      visible += needs_peers(tests) && other.uuid != gpu_.uuid ? ',' + other.uuid : "";
    }
    std::vector<Outcome> outcomes = run_tests({.binary = tree_.binary(binary),
                                               .tests = tests,
                                               .visible_devices = visible,
                                               .stem = stem_,
                                               .disruptive = disruptive_,
                                               .resumed = std::move(resumed),
                                               .expected_to_hang = tests_expected_to_hang()});
    if (const TestResult last = judge_alone(outcomes.back()).tests.front();
        !last.symptoms.empty() && last.verdict != Verdict::known_issue) {
      check_gpu();
    }
    return outcomes;
  }

  // Later entries read what this saves, and so do not each wait for a dead GPU.
  void check_gpu() {
    const Gpu now = probe_gpu(tree_, gpu_);
    if (!can_start(now)) {
      gpu_.problems = now.problems;
      directory_.save_gpu(gpu_);
    }
  }

  // After a case that spoiled its process, the rest get a new one.
  void finish_sweep(Outcome& outcome, const Declaration& test) {
    for (std::size_t unexpected = 0; outcome.resume_at > 0;) {
      unexpected += judge_alone(outcome).tests.front().cases->failed.back().excused ? 0 : 1;
      const std::vector<FailedCase> so_far = outcome.test.cases->failed;
      if (unexpected > most_unexpected_restarts || !can_start(gpu_)) {
        outcome =
            failed_outcome(test.name, symptom::not_run, "The sweep's later cases were given up");
      } else {
        const double seconds = outcome.test.seconds;
        outcome = launch({test}, outcome).front();
        outcome.test.seconds += seconds;
      }
      if (!has_failed_cases(outcome.test)) {
        add_failed_cases(outcome.test, so_far);
      }
    }
  }

  // Measures afresh, in a new process, if a metric is out of bounds.
  void settle(Outcome& outcome, const Declaration& test) {
    const Gpu judged = judge_alone(outcome);
    if (outcome.test.symptoms.empty() && is_red(judged.verdict) && can_start(gpu_)) {
      print(judged);
      fmt::print("Measuring {} afresh.\n", test.name);
      Outcome fresh = launch({test}).front();
      outcome.test = fresh.test;
      for (MetricResult& metric : outcome.metrics) {
        if (MetricResult* again = find_named(fresh.metrics, metric.name);
            again != nullptr && again->unsupported.empty()) {
          again->measured.attempt = 2;
          metric.set_aside.push_back(std::move(again->measured));
        }
      }
    }
  }

  Gpu judge_alone(const Outcome& outcome) const {
    return judge_outcome(outcome, gpu_.name, run_, thresholds_);
  }

  void save(const char* why_pending) const {
    std::vector<Outcome> all = outcomes_;
    for (const Declaration& test : pending_) {
      all.push_back(failed_outcome(test.name, symptom::not_run, why_pending));
    }
    directory_.save_outcomes(stem_, all);
  }

  static void print(const Gpu& judged) {
    const TestResult& test = judged.tests.front();
    if (!test.symptoms.empty()) {
      fmt::print("{}: {}\n{}\n", to_string(test.verdict), test.name, test.message);
    }
    for (const MetricResult& metric : judged.metrics) {
      if (is_red(metric.verdict)) {
        fmt::print("{}: {}: {}\n", to_string(metric.verdict), metric.name, metric.reason);
      }
    }
  }

  const Tree& tree_;
  const RunDirectory& directory_;
  Run run_;
  Gpu gpu_;
  Thresholds thresholds_;
  std::vector<KnownIssue> issues_;
  std::filesystem::path stem_;
  bool disruptive_;
  std::vector<Declaration> pending_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

ExitCode supervise(const Tree& tree, const RunDirectory& directory, int gpu_index,
                   const std::string& entry_name) {
  if (entry_name == disruptive_entry && !ctest_asks_for_disruptive()) {
    fmt::print("This entry faults the device, and runs only under -L {}.\n", disruptive_label);
    return ExitCode::skipped;
  }
  try {
    return Supervisor(tree, directory, gpu_index, entry_name).run();
  } catch (const std::exception& error) {
    // It may have saved nothing, and the summary must not take the entry for one filtered out.
    directory.leave_note(fmt::format("{}: {}", entry_name, error.what()));
    throw;
  }
}

}  // namespace cuconform
