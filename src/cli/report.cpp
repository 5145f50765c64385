#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/status.hpp"
#include "record/store.hpp"
#include "report/format/files.hpp"
#include "report/run/csv.hpp"
#include "report/run/junit.hpp"
#include "report/run/markdown.hpp"
#include "report/run/page.hpp"
#include "report/run/prometheus.hpp"
#include "report/run/terminal.hpp"
#include "verdict/judge.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace fs = std::filesystem;
namespace {

std::string path;
std::vector<std::string> thresholds;
bool strict = false;
std::string out;
std::string form = "terminal";

Run judged_run() {
  Run run = load_run(path);
  Thresholds::load({thresholds.begin(), thresholds.end()}).apply(run);
  for (const std::string& file : thresholds) {
    run.user_thresholds.push_back(fs::absolute(file));
  }
  run.strict |= strict;
  judge(run);
  return run;
}

std::string formatted(const Run& run) {
  if (form == "markdown") {
    return markdown_report(run);
  }
  if (form == "csv") {
    return csv_report(run);
  }
  if (form == "prometheus") {
    return prometheus_report(run);
  }
  Screen screen = Screen::for_standard_output();
  show_report(screen, run);
  screen.fields({{"Reports in", out}});
  return screen.text();
}

bool writes_its_own_reports() { return thresholds.empty() && !strict && is_same_record(out, path); }

ExitCode report() {
  const Run run = judged_run();
  if (!out.empty()) {
    if (!writes_its_own_reports()) {
      prepare_report_directory(out);
    }
    write_reports(out, run_page(run), junit_report(run));
  }
  fmt::print("{}", formatted(run));
  return exit_code(run);
}

const Subcommand command{
    "report",
    "Show a run again, or judge it anew by other thresholds",
    {{.name = "RUN", .target = &path, .help = "A run directory, or its run.json", .required = true},
     {.name = "--thresholds",
      .target = &thresholds,
      .help = "Lay this file over the run's bounds; may be repeated",
      .value_name = "FILE"},
     {.name = "--strict", .target = &strict, .help = "Count known issues as failures"},
     {.name = "--out",
      .target = &out,
      .help = "Write report.html and junit.xml there",
      .value_name = "DIR"},
     {.name = "--format",
      .target = &form,
      .help = "What to print; by default terminal",
      .choices = {"terminal", "markdown", "csv", "prometheus"}}},
    report};

}  // namespace
}  // namespace cuconform
