#include "compare/compare.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/store.hpp"
#include "report/compare/junit.hpp"
#include "report/compare/page.hpp"
#include "report/compare/terminal.hpp"
#include "report/format/files.hpp"
#include "verdict/judge.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

std::string before_path;
std::string after_path;
std::vector<std::string> thresholds;
std::string out;

ExitCode run() {
  Run before = load_run(before_path);
  Run after = load_run(after_path);
  if (is_same_record(before_path, after_path)) {
    throw InputError(after_path + ": it is the earlier run too, so there is nothing to compare");
  }
  const Thresholds layers = Thresholds::load({thresholds.begin(), thresholds.end()});
  // A file may name a test or a model that only the later run has.
  for (Gpu& gpu : before.gpus) {
    layers.apply(gpu, before.machine);
  }
  layers.apply(after);
  judge(before);
  judge(after);
  const Comparison result = compare(before, after, before_path);
  const Compared compared{before, after, result};
  if (!out.empty()) {
    prepare_report_directory(out);
    write_reports(out, changes_page(compared), junit_report(compared));
  }
  Screen screen = Screen::for_standard_output();
  show_changes(screen, compared);
  screen.fields({{"Reports in", out}});
  fmt::print("{}", screen.text());
  return result.exit_code;
}

const Subcommand command{
    "compare",
    "Show what changed between two runs, and whether it is a regression",
    {{.name = "BEFORE",
      .target = &before_path,
      .help = "A run directory, or its run.json",
      .required = true},
     {.name = "AFTER", .target = &after_path, .help = "The later run", .required = true},
     {.name = "--thresholds",
      .target = &thresholds,
      .help = "Lay this file over both runs' bounds and known issues; may be repeated",
      .value_name = "FILE"},
     {.name = "--out",
      .target = &out,
      .help = "Write report.html and junit.xml there",
      .value_name = "DIR"}},
    run};

}  // namespace
}  // namespace cuconform
