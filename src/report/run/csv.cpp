#include "report/run/csv.hpp"

#include <fmt/format.h>

#include "report/format/phrases.hpp"
#include "report/format/text.hpp"
#include "report/run/findings.hpp"
#include "report/run/overview.hpp"

namespace cuconform {
namespace {

constexpr std::string_view header =
    "host,started,gpu,gpu_name,uuid,kind,name,verdict,detail,value,unit,relative,min,max,"
    "max_relative,bound_from\n";

// The columns from `value` on, which are empty but for a metric.
std::string figures_of(const MetricResult& metric) {
  const Bound bound = metric.bound.value_or(Bound{});
  return fmt::format("{},{},{},{},{},{},{}", exact(metric.measured.value), csv_text(metric.unit),
                     exact(metric.measured.relative), exact(bound.min), exact(bound.max),
                     exact(bound.max_relative), csv_text(place(bound.file, bound.line)));
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string field = one_line(text);
  if (const std::size_t first = field.find_first_not_of(' ');
      first != std::string::npos && first == field.find_first_of("=+-@")) {
    field.insert(0, 1, '\'');
  }
  // Some spreadsheets split at semicolons too.
  return field.find_first_of(",;\"") == std::string::npos
             ? field
             : fmt::format("\"{}\"", replaced(field, '"', "\"\""));
}

std::string csv_report(const Run& run) {
  std::string csv(header);
  std::string device = ",,";
  const auto add = [&](std::string_view kind, std::string_view name, Verdict verdict,
                       std::string_view detail, const MetricResult& metric = {}) {
    csv += fmt::format("{},{},{},{},{},{},{},{}\n", csv_text(run.machine.hostname),
                       csv_text(run.started), device, kind, csv_text(name), to_string(verdict),
                       csv_text(detail), figures_of(metric));
  };
  const Findings findings(run);
  add("run", run.id, run.verdict,
      joined({findings.headline, describe_filter(run), describe_versions(run.machine)}, ". "));
  for (const auto& [problem, where] : findings.problems) {
    add("problem", problem.error, Verdict::fail, joined({where, problem.cause}, ": "));
  }
  for (const Gpu& gpu : run.gpus) {
    device = fmt::format("{},{},{}", gpu.index, csv_text(gpu.name), csv_text(gpu.uuid));
    for (const TestResult& test : gpu.tests) {
      add("test", test.name, test.verdict, joined({describe_failure(test), test.unsupported}));
    }
    for (const MetricResult& metric : gpu.metrics) {
      add("metric", metric.name, metric.verdict, metric.reason + metric.unsupported, metric);
    }
  }
  return csv;
}

}  // namespace cuconform
