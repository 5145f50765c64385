#include "verdict/known_issue_entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "record/components.hpp"
#include "verdict/bound_entry.hpp"

namespace cuconform {
namespace {

std::vector<YamlValue> all_at(const YamlValue& mapping, std::string_view key) {
  const std::optional<YamlValue> value = mapping.find(key);
  return value ? value->one_or_more() : std::vector<YamlValue>();
}

std::vector<std::string> texts_of(const std::vector<YamlValue>& values) {
  std::vector<std::string> texts;
  std::ranges::transform(values, std::back_inserter(texts), &YamlValue::text);
  return texts;
}

CasePattern::Condition read_condition(const std::string& axis, const YamlValue& value) {
  if (!value.is_mapping()) {
    return {axis, texts_of(value.one_or_more())};
  }
  value.allow_only({"min", "max"});
  const auto end = [&](std::string_view key) {
    const std::optional<YamlValue> number = value.find(key);
    return number ? std::optional(number->positive_integer()) : std::nullopt;
  };
  CasePattern::Condition range{axis, {}, end("min"), end("max")};
  if (range.max ? range.min > range.max : !range.min) {
    value.refuse(
        fmt::format("the range of '{:.80}' needs a 'min' or a 'max', in that order", axis));
  }
  return range;
}

CasePattern read_pattern(const YamlValue& entry) {
  CasePattern pattern;
  for (const auto& [axis, value] : entry.entries()) {
    pattern.conditions.push_back(read_condition(axis, value));
  }
  if (pattern.conditions.empty()) {
    entry.refuse("a case needs at least one axis, or it would stand for all");
  }
  return pattern;
}

KnownIssue read_one_test(const YamlValue& entry) {
  entry.allow_only({"test", "symptom", "component", "from", "through", "summary", "reference"});
  KnownIssue issue{.id = entry.at("summary").text(),
                   .of_one_test = true,
                   .releases = {.from = read_version(entry.at("from")),
                                .through = read_version(entry.at("through"))},
                   .tests = {entry.at("test").text()},
                   .symptoms = {entry.at("symptom").text()}};
  if (issue.releases.empty()) {
    entry.refuse("'from' is later than 'through'");
  }
  return issue;
}

KnownIssue read_fault(const YamlValue& entry, const std::string& file) {
  entry.allow_only({"id", "summary", "component", "tests", "cases", "metrics", "symptoms",
                    "reference", "right_through", "fixed_in", "disruptive"});
  const auto version = [&](std::string_view key) {
    const std::optional<YamlValue> value = entry.find(key);
    return value ? read_version(*value) : Version();
  };
  const std::optional<YamlValue> disruptive = entry.find("disruptive");
  KnownIssue issue{
      .id = entry.at("id").text(),
      .releases = {.right_through = version("right_through"), .fixed_in = version("fixed_in")},
      .disruptive = disruptive && disruptive->truth(),
      .tests = texts_of(all_at(entry, "tests"))};
  std::ranges::transform(all_at(entry, "cases"), std::back_inserter(issue.cases), read_pattern);
  if (const std::optional<YamlValue> metrics = entry.find("metrics")) {
    for (const auto& [name, bound] : metrics->entries()) {
      issue.metrics.emplace(name, read_bound(name, bound, file));
    }
  }
  if (!issue.tests.empty() || !issue.cases.empty()) {
    issue.symptoms = texts_of(entry.at("symptoms").one_or_more());
  } else if (issue.metrics.empty()) {
    entry.refuse("this entry excuses nothing: it needs 'tests', 'cases' or 'metrics'");
  }
  if (issue.releases.empty()) {
    entry.refuse("'fixed_in' is not later than 'right_through'");
  }
  return issue;
}

}  // namespace

KnownIssue read_known_issue(const YamlValue& entry, const std::string& file) {
  KnownIssue issue =
      entry.find("test") && !entry.find("id") ? read_one_test(entry) : read_fault(entry, file);
  issue.summary = entry.at("summary").text();
  issue.reference = entry.at("reference").text();
  issue.file = file;
  issue.line = entry.line();
  issue.component = entry.at("component").text();
  require_component(issue.component, entry.at("component"));
  if (std::ranges::count(issue.symptoms, symptom::not_run) > 0) {
    entry.refuse("a test that did not run cannot be a known issue");
  }
  return issue;
}

Version read_version(const YamlValue& value) {
  Version version = parse_version(value.text());
  if (version.empty()) {
    value.refuse(fmt::format("'{:.80}' is not a version such as 580.178.04", value.text()));
  }
  return version;
}

void require_component(const std::string& name, const YamlValue& place) {
  std::vector<std::string> names;
  std::ranges::transform(all_components(), std::back_inserter(names), &LibraryName::name);
  if (std::ranges::count(names, name) == 0) {
    place.refuse(fmt::format("'{:.80}' is not {}", name, fmt::join(names, " or ")));
  }
}

}  // namespace cuconform
