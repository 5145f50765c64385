#include "report/run/result_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "metrics/catalogue.hpp"
#include "metrics/estimate.hpp"
#include "report/format/bars.hpp"
#include "report/format/graph_charts.hpp"
#include "report/format/html.hpp"
#include "report/format/phrases.hpp"
#include "report/format/text.hpp"
#include "report/run/overview.hpp"

namespace cuconform {
namespace {

// Rows of tables, kept by group in the order in which the groups came.
class Folds {
 public:
  void add(const std::string& name, Verdict verdict, std::string_view cells_html) {
    Group* found = find_named(groups_, name);
    Group& group = found != nullptr ? *found : groups_.emplace_back(Group{name});
    group.verdicts.push_back(verdict);
    group.rows += fmt::format("<tr class=\"{}\">{}<td>{}</td></tr>\n", to_string(verdict),
                              cells_html, html_badge(verdict));
  }

  std::string html(std::string_view titles_html, bool open_all) const {
    std::string html;
    for (const Group& group : groups_) {
      std::string summary = fmt::format("<b>{}</b>", escape_markup(group.name));
      for (const Verdict verdict : worst_first) {
        if (const auto count = std::ranges::count(group.verdicts, verdict); count > 0) {
          summary += ' ' + html_badge(verdict, fmt::format("{} {}", count, to_string(verdict)));
        }
      }
      html +=
          html_fold(summary, html_rows(fmt::format("{}<th>Verdict</th>", titles_html), group.rows),
                    open_all || std::ranges::any_of(group.verdicts, is_red));
    }
    return html;
  }

 private:
  struct Group {
    std::string name;
    std::vector<Verdict> verdicts;
    std::string rows;
  };

  std::vector<Group> groups_;
};

std::optional<double> value_of(const Gpu& gpu, std::string_view name) {
  const MetricResult* metric = find_named(gpu.metrics, name);
  return metric == nullptr ? std::nullopt : metric->measured.value;
}

std::string describe_samples(const MetricResult& metric) {
  const std::vector<double>& samples = metric.measured.samples;
  if (samples.size() < 2) {
    return metric.unsupported + metric.measured.fault;
  }
  return fmt::format("{} samples, {} to {}", samples.size(), figure(quantile(samples, 0)),
                     figure(quantile(samples, 1)));
}

std::string cells_of(const MetricResult& metric) {
  const Metric* declared = find_metric(metric.name);
  const Bound bound = metric.bound.value_or(Bound{});
  const std::optional<double> relative = metric.measured.relative;
  return fmt::format(
      R"(<td><code>{}</code>{}</td><td class="number">{}{}</td>)"
      R"(<td class="number" data-label="bound">{}{}</td><td class="wide">{}{}</td>)",
      escape_markup(metric.name), html_small(declared == nullptr ? "" : declared->meaning),
      escape_markup(shown(metric.measured.value, metric.unit)),
      html_small(bound.max_relative ? "relative " + shown(relative, metric.unit) : ""),
      escape_markup(describe_bound(metric)), html_small(short_place(bound)), sample_strip(metric),
      html_small(describe_samples(metric)));
}

}  // namespace

std::string graph_cost_html(const Gpu& gpu) {
  return graph_charts(
      [&](std::string_view step) {
        std::vector<Point> points;
        for (const double nodes : {20, 100, 1000}) {
          if (const auto time = value_of(gpu, fmt::format("graph.line{:g}.{}", nodes, step))) {
            points.push_back({nodes, *time});
          }
        }
        return points;
      },
      Scale::logarithmic);
}

std::string pipeline_html(const Gpu& gpu) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> bars{
      {{"pipeline.serial.time", "Measured on one stream"},
       {"pipeline.overlapped.time", "Measured on four streams"},
       {"pipeline.limit.no_overlap", "Limit with no overlap"},
       {"pipeline.limit.one_engine", "Limit with one copy engine"},
       {"pipeline.limit.two_engines", "Limit with two copy engines"}}};
  double most = 0;
  for (const auto& [name, title] : bars) {
    most = std::max(most, value_of(gpu, name).value_or(0));
  }
  std::string html;
  for (const auto& [name, title] : bars) {
    if (const std::optional<double> time = value_of(gpu, name)) {
      html += fmt::format("<span>{}</span>{}<span class=\"number\">{}</span>\n", title,
                          bar_strip(*time / most, name.ends_with(".time")), figure(*time, "us"));
    }
  }
  return html.empty()
             ? ""
             : fmt::format(
                   "<figure><figcaption>Time per frame: upload, kernel, download</figcaption>"
                   "<div class=\"bars\">{}</div>{}</figure>\n",
                   html,
                   html_note(fmt::format("Shorter is better. This GPU has {}.",
                                         counted(gpu.copy_engines, "copy engine"))));
}

std::string metrics_html(const Gpu& gpu, bool open_all) {
  Folds folds;
  for (const MetricResult& metric : gpu.metrics) {
    folds.add(metric.name.substr(0, metric.name.find('.')), metric.verdict, cells_of(metric));
  }
  return folds.html(
      R"(<th>Metric</th><th class="number">Value</th><th class="number bound">Bound</th>)"
      "<th>Samples against the bound</th>",
      open_all);
}

std::string tests_html(const Run& run, const Gpu& gpu) {
  Folds folds;
  for (const TestResult& test : gpu.tests) {
    const Declaration* found = find_named(run.declarations, test.name);
    const Declaration declared = found != nullptr ? *found : Declaration{};
    folds.add(declared.area.empty() ? "other" : declared.area, test.verdict,
              fmt::format(R"(<td><code>{}</code></td><td class="wide">{}{}</td>)",
                          escape_markup(test.name), escape_markup(declared.promise),
                          html_small(joined({prefixed("Source: ", declared.source),
                                             prefixed("Unsupported: ", test.unsupported)},
                                            ". "))));
  }
  return folds.html("<th>Test</th><th>Promise</th>", false);
}

}  // namespace cuconform
