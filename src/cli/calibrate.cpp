#include "compare/calibrate.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/store.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

std::vector<std::string> paths;
std::string output;
bool force = false;
bool accept = false;

ExitCode run() {
  const Thresholds shipped = Thresholds::load(Tree::of_this_program(), {});
  std::vector<NamedRun> runs;
  runs.reserve(paths.size());
  for (const std::string& path : paths) {
    if (is_same_record(path, output)) {
      throw InputError(output + ": it is a run to calibrate from; name another file");
    }
    Run& run = runs.emplace_back(NamedRun{path, load_run(path)}).run;
    // For the bounds alone: the run keeps the known issues that it was judged by.
    for (Gpu& gpu : run.gpus) {
      Gpu figures{.name = gpu.name, .metrics = std::move(gpu.metrics)};
      shipped.apply(figures, run.machine);
      gpu.metrics = std::move(figures.metrics);
    }
  }
  const std::string text = calibrate(runs, accept);
  write_file(output, text, force ? IfExists::replace : IfExists::refuse);
  // Its first line says whether it is a baseline or an envelope.
  fmt::print("Wrote {}.{}\n", output, text.substr(1, text.find('\n') - 1));
  return ExitCode::pass;
}

const Subcommand command{
    "calibrate",
    "Write a threshold file from runs: a baseline from one machine, an envelope from several",
    {{.name = "RUN",
      .target = &paths,
      .help = "Run directories, or their run.json",
      .required = true},
     {.name = "-o,--output",
      .target = &output,
      .help = "The file to write",
      .required = true,
      .value_name = "FILE"},
     {.name = "--accept",
      .target = &accept,
      .help = "Take figures that break the shipped bounds as healthy"},
     {.name = "--force", .target = &force, .help = "Replace the file if it exists"}},
    run};

}  // namespace
}  // namespace cuconform
