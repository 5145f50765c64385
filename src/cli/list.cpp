#include <fmt/format.h>

#include "cli/command.hpp"
#include "record/store.hpp"
#include "report/format/markdown.hpp"
#include "report/run/catalogue.hpp"

namespace cuconform {
namespace {

std::string subject;
std::string form = "terminal";

ExitCode run() {
  const Tree tree = Tree::of_this_program();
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

const Subcommand command{"list",
                         "Show the tests and metrics, with what each claims",
                         {{.name = "WHAT",
                           .target = &subject,
                           .help = "Only these; by default both",
                           .choices = {"tests", "metrics"}},
                          {.name = "--format",
                           .target = &form,
                           .help = "By default terminal",
                           .choices = {"terminal", "markdown"}}},
                         run};

}  // namespace
}  // namespace cuconform
