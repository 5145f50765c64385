#include "report/format/junit_suites.hpp"

#include <fmt/format.h>

#include "report/format/text.hpp"

namespace cuconform {

std::string lines_of(const Fields& fields) {
  std::string text;
  for (const auto& [label, content] : fields) {
    text += content.empty() ? "" : fmt::format("{}: {}\n", label, content);
  }
  return text;
}

std::string class_of(int gpu, std::string_view name) {
  return fmt::format("gpu{}.{}", gpu, name.substr(0, name.find('.')));
}

JunitSuite machine_suite(const Run& run, const std::vector<PlacedProblem>& problems) {
  JunitCase sound{.classname = "run", .name = "Machine", .verdict = Verdict::pass};
  for (const auto& [problem, where] : problems) {
    const std::string cause = joined({where, problem.cause}, ": ");
    sound.verdict = Verdict::fail;
    sound.message = joined({sound.message, cause}, "; ");
    sound.details += cause + '\n' + lines_of(problem_fields(problem));
  }
  Fields properties = version_fields(run.machine);
  properties.push_back({"complete", run.complete ? "true" : "false"});
  return {"run", properties, {sound}};
}

}  // namespace cuconform
