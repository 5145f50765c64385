#include "compare/accept.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/store.hpp"
#include "report/format/text.hpp"
#include "verdict/judge.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

std::string path;
std::string output;

ExitCode run() {
  Run run = load_run(path);
  judge(run);
  const Accepted accepted = accept(run, path);
  write_file(output, accepted.text, IfExists::refuse);
  Thresholds::load({output}).apply(run);
  judge(run);
  fmt::print("Wrote {} to {}. Name the file in CUCONFORM_THRESHOLDS or --thresholds.\n{}",
             counted(accepted.entries, "known issue"), output,
             is_red(run.verdict) ? "The run is still red with it, for what no entry can excuse: "
                                   "`cuconform report` shows that.\n"
                                 : "");
  return ExitCode::pass;
}

const Subcommand command{
    "accept",
    "Write known issues for what failed in a run, each as narrow as the failure",
    {{.name = "RUN", .target = &path, .help = "A run directory, or its run.json", .required = true},
     {.name = "-o,--output",
      .target = &output,
      .help = "The file to write, which must not exist",
      .required = true,
      .value_name = "FILE"}},
    run};

}  // namespace
}  // namespace cuconform
