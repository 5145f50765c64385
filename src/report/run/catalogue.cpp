#include "report/run/catalogue.hpp"

#include <fmt/format.h>

#include "metrics/catalogue.hpp"
#include "record/components.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

std::string labels_of(const Declaration& test) {
  if (test.kind != TestKind::conformance) {
    return test.kind == TestKind::perf ? "perf" : "soak";
  }
  return joined({test.area, test.smoke ? "smoke" : ""});
}

const char* direction_of(const Metric& metric) {
  return metric.better == Better::lower ? "lower" : "higher";
}

std::string meaning_of(const Metric& metric) {
  return metric.meaning + (metric.informational ? " (informational)" : "");
}

}  // namespace

void show_tests(Screen& screen, const std::vector<Declaration>& tests) {
  screen.paragraph(counted(tests.size(), "test"));
  screen.gap();
  for (const Declaration& test : tests) {
    screen.paragraph(fmt::format("{} ({})", test.name, labels_of(test)));
    screen.paragraph(test.promise + prefixed(". Source: ", test.source), 4);
  }
}

void show_metrics(Screen& screen) {
  screen.paragraph(counted(all_metrics().size(), "metric"));
  screen.gap();
  for (const Metric& metric : all_metrics()) {
    screen.paragraph(fmt::format("{} ({}, {} is better, limited by the {})", metric.name,
                                 metric.unit, direction_of(metric), to_string(metric.limit)));
    screen.paragraph(meaning_of(metric), 4);
  }
}

Table test_catalogue(const std::vector<Declaration>& tests) {
  Table table{{{"Test"}, {"Labels"}, {"Promise"}, {"Source"}}};
  for (const Declaration& test : tests) {
    table.rows.push_back({{test.name}, {labels_of(test)}, {test.promise}, {test.source}});
  }
  return table;
}

Table metric_catalogue() {
  Table table{{{"Metric"}, {"Unit"}, {"Better"}, {"Limited by"}, {"Meaning"}}};
  for (const Metric& metric : all_metrics()) {
    table.rows.push_back({{metric.name},
                          {metric.unit},
                          {direction_of(metric)},
                          {std::string(to_string(metric.limit))},
                          {meaning_of(metric)}});
  }
  return table;
}

std::vector<Table> fault_catalogue(const ThresholdFile& file) {
  std::vector<Table> tables;
  for (const auto& [component, title] : all_components()) {
    if (!file.releases.contains(component)) {
      continue;
    }
    const std::vector<std::string>& releases = file.releases.at(component);
    Table& table = tables.emplace_back(Table{{{fmt::format("Fault of: {}", title)}}});
    for (const std::string& release : releases) {
      table.columns.push_back({release});
    }
    for (const KnownIssue& issue : file.known_issues) {
      if (issue.component == component) {
        std::vector<Cell>& row = table.rows.emplace_back(1, Cell{issue.summary});
        for (const std::string& release : releases) {
          const bool has_it =
              issue.releases.place_of(parse_version(release)) == Listing::Release::affected;
          row.push_back({!has_it ? "-" : issue.disruptive ? "Xid" : "yes"});
        }
      }
    }
  }
  return tables;
}

}  // namespace cuconform
