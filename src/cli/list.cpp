#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/store.hpp"
#include "report/format/markdown.hpp"
#include "report/format/text.hpp"
#include "report/run/catalogue.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

std::string subject;
std::string form = "terminal";

void list_faults(const Tree& tree) {
  Screen screen;
  std::vector<std::string> parts;
  for (const Table& table : fault_catalogue(shipped_known_issues(tree))) {
    screen.table(table);
    screen.gap();
    parts.push_back(markdown_table(table));
  }
  screen.paragraph("Xid: it faults the device, and is tried only under -L disruptive.");
  fmt::print("{}", form == "markdown" ? joined(parts, "\n") : screen.text());
}

ExitCode run() {
  const Tree tree = Tree::of_this_program();
  if (subject == "faults") {
    list_faults(tree);
    return ExitCode::pass;
  }
  // A build without CUDA has no tests, and so no manifest.
  const bool with_tests =
      subject == "tests" || (subject.empty() && std::filesystem::exists(tree.manifest()));
  const bool with_metrics = subject != "tests";
  const std::vector<Declaration> tests =
      with_tests ? load_manifest(tree) : std::vector<Declaration>();
  if (form == "markdown") {
    fmt::print("{}{}{}", with_tests ? markdown_table(test_catalogue(tests)) : "",
               with_tests && with_metrics ? "\n" : "",
               with_metrics ? markdown_table(metric_catalogue()) : "");
    return ExitCode::pass;
  }
  Screen screen;
  if (with_tests) {
    show_tests(screen, tests);
  }
  if (with_metrics) {
    screen.gap();
    show_metrics(screen);
  }
  fmt::print("{}", screen.text());
  return ExitCode::pass;
}

const Subcommand command{
    "list",
    "Show the tests and metrics, with what each claims; or the known faults by release",
    {{.name = "WHAT",
      .target = &subject,
      .help = "Only these; by default tests and metrics",
      .choices = {"tests", "metrics", "faults"}},
     {.name = "--format",
      .target = &form,
      .help = "By default terminal",
      .choices = {"terminal", "markdown"}}},
    run};

}  // namespace
}  // namespace cuconform
