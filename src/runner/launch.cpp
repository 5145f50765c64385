#include "runner/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "record/json.hpp"
#include "runner/supervisor.hpp"

namespace cuconform {
namespace {

// Reads the lines that a journal has gained, and keeps the deadline of the test in progress.
class JournalReader {
 public:
  JournalReader(std::string path, const std::vector<Declaration>& tests)
      : path_(std::move(path)), tests_(tests) {
    write_file(path_, "", IfExists::replace);
    file_.open(path_);
    restart_clock(tests.front().name);
  }

  void catch_up() {
    file_.clear();
    for (std::string piece; std::getline(file_, piece);) {
      line_ += piece;
      if (!file_.eof()) {
        take(from_json_text<JournalLine>(std::exchange(line_, {}), path_));
      }
    }
  }

  bool overdue() {
    catch_up();
    return steady_seconds() > deadline_;
  }

  double seconds_in_test() const { return steady_seconds() - since_; }

  std::vector<Outcome> outcomes;
  // The test that has started and not ended, if any.
  std::string running;

 private:
  void take(JournalLine line) {
    restart_clock(line.test);
    running = line.outcome ? "" : line.test;
    if (line.outcome) {
      outcomes.push_back(std::move(*line.outcome));
    }
  }

  void restart_clock(const std::string& name) {
    const Declaration* test = find_named(tests_, name);
    since_ = steady_seconds();
    deadline_ = since_ + deadline_seconds(test != nullptr ? *test : tests_.front());
  }

  std::string path_;
  const std::vector<Declaration>& tests_;
  std::ifstream file_;
  std::string line_;
  double since_ = 0;
  double deadline_ = 0;
};

Command command_for(const Launch& launch, const std::string& journal) {
  std::string filter;
  for (const Declaration& test : launch.tests) {
    filter += test.name + ':';
  }
  // The flags and variables overrule any GTEST_ variable that would drop or repeat tests.
  return {{launch.binary, "--gtest_filter=" + filter, "--gtest_repeat=1", "--gtest_fail_fast=0"},
          {{journal_variable, journal},
           {"CUDA_VISIBLE_DEVICES", launch.visible_devices},
           {"GTEST_TOTAL_SHARDS", "1"},
           {"GTEST_SHARD_INDEX", "0"}}};
}

// ctest holds a test's output back until it ends, so a soak's progress goes straight to the user.
void show_progress(std::string_view text) {
  if (text.starts_with("progress: ")) {
    std::ofstream("/dev/tty") << text.substr(0, text.find('\n')) << '\n';
  }
}

std::string account_of(const Ending& ending, std::string_view when) {
  constexpr std::size_t shown_bytes = 600;
  std::string_view errors = ending.errors;
  errors = errors.substr(0, errors.find_last_not_of('\n') + 1);
  errors.remove_prefix(errors.size() - std::min(errors.size(), shown_bytes));
  return fmt::format("The process {} {}{}{}", ending.describe(), when, errors.empty() ? "" : ":\n",
                     errors);
}

// GoogleTest exits with 1 if any test failed.
bool is_explained(const Ending& ending, const std::vector<Outcome>& outcomes) {
  const auto failed = [](const Outcome& it) { return !it.test.symptoms.empty(); };
  return ending.succeeded() ||
         (ending.kind == Ending::Kind::exited && ending.code == EXIT_FAILURE &&
          std::ranges::any_of(outcomes, failed));
}

}  // namespace

Outcome failed_outcome(const std::string& test, std::string_view symptom, std::string message) {
  return {
      .test = {.name = test, .symptoms = {std::string(symptom)}, .message = std::move(message)}};
}

std::vector<Outcome> run_tests(const Launch& launch) {
  const std::string journal_path = launch.stem.string() + ".journal";
  JournalReader journal(journal_path, launch.tests);
  std::ofstream log(launch.stem.string() + ".log", std::ios::app);
  const Ending ending = run_process(
      command_for(launch, journal_path), [&] { return journal.overdue(); },
      [&](std::string_view text) {
        if (launch.echo) {
          std::fwrite(text.data(), 1, text.size(), stdout);
          std::fflush(stdout);
        }
        log << text << std::flush;
        show_progress(text);
      });
  journal.catch_up();
  std::filesystem::remove(journal_path);

  std::vector<Outcome>& outcomes = journal.outcomes;
  if (!journal.running.empty()) {
    outcomes.push_back(
        failed_outcome(journal.running, ending.symptom(), account_of(ending, "during this test")));
    outcomes.back().test.seconds = journal.seconds_in_test();
  } else if (outcomes.empty()) {
    for (const Declaration& test : launch.tests) {
      outcomes.push_back(
          failed_outcome(test.name, symptom::not_run, account_of(ending, "before any test")));
    }
  } else if (!is_explained(ending, outcomes)) {
    TestResult& last = outcomes.back().test;
    last.symptoms.push_back(ending.symptom());
    last.message += (last.message.empty() ? "" : "\n") + account_of(ending, "after this test");
  }
  return std::move(outcomes);
}

}  // namespace cuconform
