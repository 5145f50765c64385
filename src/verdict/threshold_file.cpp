#include "verdict/threshold_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/yaml.hpp"
#include "metrics/catalogue.hpp"
#include "record/components.hpp"

namespace cuconform {
namespace {

std::optional<double> number_at(const YamlValue& mapping, std::string_view key) {
  const std::optional<YamlValue> value = mapping.find(key);
  return value ? std::optional(value->positive_number()) : std::nullopt;
}

Bound read_bound(const std::string& name, const YamlValue& entry, const std::string& file) {
  const Metric* metric = find_metric(name);
  if (metric == nullptr) {
    entry.refuse(fmt::format("unknown metric '{:.80}'; `cuconform list` shows them all", name));
  }
  if (metric->informational) {
    entry.refuse(fmt::format("{} only restates other metrics; bound those", name));
  }
  entry.allow_only({"min", "max", "max_relative", "unit"});
  if (const YamlValue unit = entry.at("unit"); unit.text() != metric->unit) {
    unit.refuse(fmt::format("the unit of {} is {}, not '{:.80}'", name, metric->unit, unit.text()));
  }

  Bound bound{.min = number_at(entry, "min"),
              .max = number_at(entry, "max"),
              .max_relative = number_at(entry, "max_relative"),
              .file = file,
              .line = entry.line()};
  if (bound.max_relative && !metric->has_relative()) {
    entry.refuse(fmt::format("{} has no figure relative to the CPU reference", name));
  }
  // This bound replaces the earlier layer's, so one on the wrong side would end the check.
  if (metric->better == Better::lower && !bound.max && !bound.max_relative) {
    entry.refuse(fmt::format("{} needs a 'max': lower is better", name));
  }
  if (metric->better == Better::higher && !bound.min) {
    entry.refuse(fmt::format("{} needs a 'min': higher is better", name));
  }
  if (bound.min && bound.max && *bound.min > *bound.max) {
    entry.refuse(fmt::format("the 'min' of {} is above its 'max'", name));
  }
  return bound;
}

std::vector<int> read_version(const YamlValue& value) {
  std::vector<int> version = parse_version(value.text());
  if (version.empty()) {
    value.refuse(fmt::format("'{:.80}' is not a version such as 580.178.04", value.text()));
  }
  return version;
}

std::string read_component(const YamlValue& value) {
  std::vector<std::string> names{"driver", "runtime"};
  std::ranges::transform(tested_libraries(), std::back_inserter(names), &LibraryName::name);
  if (std::ranges::count(names, value.text()) == 0) {
    value.refuse(fmt::format("'{:.80}' is not {}", value.text(), fmt::join(names, " or ")));
  }
  return value.text();
}

KnownIssue read_known_issue(const YamlValue& entry, const std::string& file) {
  entry.allow_only({"test", "symptom", "component", "from", "through", "summary", "reference"});
  KnownIssue issue{.test = entry.at("test").text(),
                   .component = read_component(entry.at("component")),
                   .from = read_version(entry.at("from")),
                   .through = read_version(entry.at("through")),
                   .entry = {.symptom = entry.at("symptom").text(),
                             .summary = entry.at("summary").text(),
                             .reference = entry.at("reference").text(),
                             .file = file,
                             .line = entry.line()}};
  std::vector<int> first = issue.from;
  first.resize(std::min(first.size(), issue.through.size()));
  if (first > issue.through) {
    entry.refuse("'from' is later than 'through'");
  }
  if (issue.entry.symptom == symptom::not_run) {
    entry.refuse("a test that did not run cannot be a known issue");
  }
  return issue;
}

}  // namespace

ThresholdFile parse_threshold_file(const std::string& text, const std::string& name) {
  const YamlValue root = YamlValue::parse(text, name);
  if (const YamlValue format = root.at("format"); format.positive_integer() != threshold_format) {
    format.refuse(fmt::format("it has format {}, and this cuconform reads format {}: upgrade it",
                              format.text(), threshold_format));
  }
  root.allow_only({"format", "gpu", "gpus", "bounds", "known_issues"});

  ThresholdFile file{.name = name};
  if (const auto gpu = root.find("gpu")) {
    file.gpu = gpu->text();
    file.gpu_line = gpu->line();
  }
  if (const auto count = root.find("gpus")) {
    file.gpu_count = {count->positive_integer(), name, count->line()};
  }
  if (const auto bounds = root.find("bounds")) {
    for (const auto& [metric, entry] : bounds->entries()) {
      file.bounds.emplace(metric, read_bound(metric, entry, name));
    }
  }
  if (const auto issues = root.find("known_issues")) {
    for (const YamlValue& entry : issues->items()) {
      file.known_issues.push_back(read_known_issue(entry, name));
    }
  }
  if (!file.gpu_count && file.bounds.empty() && file.known_issues.empty()) {
    root.refuse("the file sets nothing: it needs 'bounds', 'gpus' or 'known_issues'");
  }
  return file;
}

ThresholdFile load_threshold_file(const std::filesystem::path& path, const std::string& name) {
  return parse_threshold_file(read_file(path, max_threshold_bytes), name);
}

}  // namespace cuconform
