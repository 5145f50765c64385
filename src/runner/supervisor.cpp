#include "runner/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/environment.hpp"
#include "record/status.hpp"
#include "record/store.hpp"
#include "runner/entries.hpp"
#include "runner/launch.hpp"
#include "runner/merge.hpp"
#include "runner/probe.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

class Supervisor {
 public:
  Supervisor(const Tree& tree, const RunDirectory& directory, int gpu_index,
             const std::string& name)
      : tree_(tree),
        directory_(directory),
        run_(load_run(directory.path())),
        gpu_(directory.load_gpu(gpu_index).value()),
        thresholds_(Thresholds::load(tree, user_threshold_files())),
        stem_(directory.new_stem(gpu_index, name)) {
    const std::vector<Entry> entries = entries_of(run_.declarations);
    const Entry* entry = find_named(entries, name);
    if (entry == nullptr) {
      throw InputError(fmt::format("the manifest has no entry {}", name));
    }
    pending_ = entry->tests;
  }

  ExitCode run() {
    // If this process is killed too, what it has saved by then is red.
    save("The entry was stopped before this test ended");
    while (!pending_.empty() && can_start(gpu_)) {
      for (Outcome& outcome : launch(pending_)) {
        if (const Declaration* test = find_named(pending_, outcome.test.name)) {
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
  std::vector<Outcome> launch(const std::vector<Declaration>& tests) {
    std::string visible = gpu_.uuid;
    for (const Gpu& other : run_.gpus) {
      visible += needs_peers(tests) && other.uuid != gpu_.uuid ? ',' + other.uuid : "";
    }
    std::vector<Outcome> outcomes =
        run_tests({tree_.binary(tests.front().binary), tests, visible, stem_});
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
  std::filesystem::path stem_;
  std::vector<Declaration> pending_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

double deadline_seconds(const Declaration& test) {
  return seconds_variable("CUCONFORM_TEST_SECONDS", test.deadline_seconds) +
         (test.kind == TestKind::soak ? soak_seconds() : 0);
}

ExitCode supervise(const Tree& tree, const RunDirectory& directory, int gpu_index,
                   const std::string& entry_name) {
  try {
    return Supervisor(tree, directory, gpu_index, entry_name).run();
  } catch (const std::exception& error) {
    // It may have saved nothing, and the summary must not take the entry for one filtered out.
    directory.leave_note(fmt::format("{}: {}", entry_name, error.what()));
    throw;
  }
}

}  // namespace cuconform
