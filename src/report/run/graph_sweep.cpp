#include "report/run/graph_sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "metrics/estimate.hpp"
#include "report/format/graph_charts.hpp"
#include "report/format/html.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

using RowsByLength = std::map<int, std::vector<const SweepRow*>>;

int nodes_of(const SweepRow& row) { return row.length * row.width + (row.single_entry ? 1 : 0); }

std::optional<double> median_of(const std::vector<const SweepRow*>& rows, std::size_t column) {
  std::vector<double> values;
  for (const SweepRow* row : rows) {
    if (const std::optional<double>& value = row->values.at(column)) {
      values.push_back(*value);
    }
  }
  return values.empty() ? std::nullopt : std::optional(median(values));
}

std::vector<Point> points_of(const RowsByLength& lengths, std::string_view step) {
  const std::size_t column =
      std::ranges::find(sweep_columns, fmt::format("{}_us", step)) - sweep_columns.begin();
  std::vector<Point> points;
  for (const auto& [length, rows] : lengths) {
    if (const std::optional<double> time = median_of(rows, column)) {
      points.push_back({static_cast<double>(nodes_of(*rows.front())), *time});
    }
  }
  return points;
}

Table table_of(const RowsByLength& lengths) {
  Table table{{{"length", true}, {"nodes", true}}};
  for (const auto& [length, rows] : lengths) {
    table.rows.push_back({{std::to_string(length)}, {std::to_string(nodes_of(*rows.front()))}});
  }
  for (std::size_t column = 0; column < sweep_columns.size(); ++column) {
    if (const std::string_view name = sweep_columns.at(column); name.ends_with("_us")) {
      table.columns.push_back({replaced(name.substr(0, name.rfind('_')), '_', " "), true});
      auto cells = table.rows.begin();
      for (const auto& [length, rows] : lengths) {
        const std::optional<double> time = median_of(rows, column);
        (cells++)->push_back({time ? figure(*time) : "-"});
      }
    }
  }
  return table;
}

}  // namespace

std::string sweep_csv_header() {
  return fmt::format("length,width,single_entry,{}\n", fmt::join(sweep_columns, ","));
}

std::string sweep_csv_row(const SweepRow& row) {
  std::string line = fmt::format("{},{},{:d}", row.length, row.width, row.single_entry);
  for (std::size_t column = 0; column < sweep_columns.size(); ++column) {
    line += ',';
    if (const std::optional<double>& value = row.values.at(column)) {
      line += sweep_columns.at(column).ends_with("_us") ? fmt::format("{:.3f}", *value)
                                                        : fmt::format("{:g}", *value);
    }
  }
  return line + '\n';
}

std::string sweep_page(const std::vector<SweepRow>& rows, const Fields& about) {
  std::map<std::pair<int, bool>, RowsByLength> shapes;
  bool any_absent = false;
  for (const SweepRow& row : rows) {
    shapes[{row.width, row.single_entry}][row.length].push_back(&row);
    any_absent |= std::ranges::count(row.values, std::optional<double>()) > 0;
  }
  std::string html = fmt::format(
      "<header><p class=\"note\">cuconform sweep</p><h1>Graph cost against size</h1>{}</header>\n",
      html_fields(about));
  html += html_note(any_absent ? "Some device times are missing: the latch expired before the "
                                 "graph was queued behind it, so they could not be taken."
                               : "");
  for (const auto& [shape, lengths] : shapes) {
    const auto [width, single_entry] = shape;
    html += html_section(
        fmt::format("width{}-{}", width, single_entry),
        counted(width, "line") + " of kernels" + (single_entry ? " after one entry kernel" : ""),
        graph_charts(std::bind_front(points_of, std::cref(lengths)), Scale::linear) +
            html_fold("Medians, in microseconds", html_table(table_of(lengths))));
  }
  return html_page("cuconform sweep", html);
}

}  // namespace cuconform
