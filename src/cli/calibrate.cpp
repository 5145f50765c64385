#include "compare/calibrate.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/store.hpp"

namespace cuconform {
namespace {

std::vector<std::string> paths;
std::string output;
bool force = false;

ExitCode run() {
  std::vector<NamedRun> runs;
  runs.reserve(paths.size());
  for (const std::string& path : paths) {
    runs.push_back({path, load_run(path)});
  }
  const std::string text = calibrate(runs);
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
     {.name = "--force", .target = &force, .help = "Replace the file if it exists"}},
    run};

}  // namespace
}  // namespace cuconform
