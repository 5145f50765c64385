#include "report/run/doctor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/environment.hpp"
#include "cli/command.hpp"
#include "record/json.hpp"
#include "record/status.hpp"
#include "runner/probe.hpp"
#include "verdict/coverage.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

bool as_json = false;
std::vector<std::string> threshold_files;

void say_that_it_is_slow(const Machine& machine, double deadline_seconds) {
  Screen screen;
  show_slow_start(screen, machine, deadline_seconds);
  fmt::print(stderr, "{}", screen.text());
}

// A file that cannot be used is one more problem: the machine is still described.
void apply_thresholds(const Tree& tree, Run& run) {
  std::vector<std::filesystem::path> files = user_threshold_files();
  files.insert(files.end(), threshold_files.begin(), threshold_files.end());
  run.user_thresholds.assign(files.begin(), files.end());
  try {
    Thresholds::load(tree, files).apply(run);
  } catch (const InputError& error) {
    run.problems.push_back({.kind = Problem::Kind::bad_input, .cause = error.what()});
  }
}

// Not judge(), to which a record without tests is red.
void conclude(Run& run) {
  for (Gpu& gpu : run.gpus) {
    gpu.verdict = gpu.problems.empty() ? Verdict::pass : Verdict::fail;
  }
  run.finished = true;
  std::ranges::move(shortfalls_of(run), std::back_inserter(run.problems));
  const bool healthy =
      run.problems.empty() && std::ranges::none_of(run.gpus, is_red, &Gpu::verdict);
  run.verdict = healthy ? Verdict::pass : Verdict::fail;
}

ExitCode run() {
  const Tree tree = Tree::of_this_program();
  Run found = probe_everything(tree, say_that_it_is_slow);
  found.version = version();
  apply_thresholds(tree, found);
  conclude(found);

  Screen screen = Screen::for_standard_output();
  show_examination(screen, found);
  fmt::print("{}", as_json ? to_json_text(found) : screen.text());
  return exit_code(found);
}

const Subcommand command{
    "doctor",
    "Describe the machine; if CUDA cannot start, say why and how to fix it",
    {{.name = "--json", .target = &as_json, .help = "Print the findings in the form of run.json"},
     {.name = "--thresholds",
      .target = &threshold_files,
      .help = "A threshold file to check against this machine; may be repeated",
      .value_name = "FILE"}},
    run};

}  // namespace
}  // namespace cuconform
