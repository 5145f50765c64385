#include "report/format/graph_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "metrics/estimate.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

// The plot's edges in a drawing of 310 by 220.
constexpr double left = 42;
constexpr double right = 298;
constexpr double top = 20;
constexpr double bottom = 184;

constexpr std::size_t most_markers = 24;

struct Series {
  std::string name;
  std::vector<Point> points;
};

// Lines differ in dashes and markers as well as in colour.
struct Look {
  std::string_view colour;
  std::string_view dashes;
  std::string_view marker;
};

constexpr std::array<Look, 4> looks{{{"blue", "none", "m-2.4 0a2.4 2.4 0 1 0 0-.01z"},
                                     {"orange", "6 3", "m-2.2-2.2h4.4v4.4h-4.4z"},
                                     {"teal", "2 3", "m0-2.8l2.8 4.8h-5.6z"},
                                     {"violet", "8 3 2 3", "m0-3l3 3-3 3-3-3z"}}};

class Axis {
 public:
  Axis(const std::vector<Series>& all, double Point::* member, Scale scale) : scale_(scale) {
    double least = INFINITY;
    double most = 0;
    for (const Series& series : all) {
      for (const Point& point : series.points) {
        least = std::min(least, point.*member);
        most = std::max(most, point.*member);
      }
    }
    const bool linear = scale == Scale::linear;
    const double step = round_step(most / 5);
    ticks_ = {linear ? 0 : std::pow(10, std::floor(std::log10(least)))};
    do {
      ticks_.push_back(linear ? ticks_.back() + step : ticks_.back() * 10);
    } while (ticks_.back() < most);
  }

  const std::vector<double>& ticks() const { return ticks_; }

  // From 0 at the first tick to 1 at the last.
  double share(double value) const {
    return scale_ == Scale::linear
               ? value / ticks_.back()
               : std::log(value / ticks_.front()) / std::log(ticks_.back() / ticks_.front());
  }

 private:
  // 1, 2 or 5 times a power of ten.
  static double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double factor = least / power;
    return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
  }

  Scale scale_;
  std::vector<double> ticks_;
};

std::string line_through(const std::vector<Point>& line, const std::vector<Point>& marked,
                         const Look& look) {
  std::string points;
  for (const auto& [x, y] : line) {
    points += fmt::format("{:.1f},{:.1f} ", x, y);
  }
  std::string markers;
  for (const auto& [x, y] : marked) {
    markers += fmt::format("M{:.1f} {:.1f}{}", x, y, look.marker);
  }
  return fmt::format(R"svg(<g class="series" style="color:var(--{})">)svg"
                     R"(<polyline stroke-dasharray="{}" points="{}"/><path d="{}"/></g>)",
                     look.colour, look.dashes, points, markers);
}

std::string label(Point at, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", at.x, at.y,
                     anchor, text);
}

std::string chart(std::string_view title, const std::vector<Series>& all, Scale scale) {
  const Axis across(all, &Point::x, scale);
  const Axis up(all, &Point::y, scale);
  const auto x_of = [&](double nodes) { return std::lerp(left, right, across.share(nodes)); };
  const auto y_of = [&](double time) { return std::lerp(bottom, top, up.share(time)); };

  std::string drawing = label({0, 9}, "start", "microseconds") +
                        label({(left + right) / 2, bottom + 31}, "middle", "nodes");
  for (const double tick : across.ticks()) {
    drawing += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x_of(tick), top, bottom) +
               label({x_of(tick), bottom + 15}, "middle", figure(tick));
  }
  for (const double tick : up.ticks()) {
    drawing += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", left, y_of(tick), right) +
               label({left - 5, y_of(tick) + 4}, "end", figure(tick));
  }
  std::string legend;
  for (std::size_t index = 0; index < all.size(); ++index) {
    std::vector<Point> line;
    std::vector<Point> marked;
    const std::size_t every = all[index].points.size() / most_markers + 1;
    for (const auto& [nodes, time] : all[index].points) {
      line.push_back({x_of(nodes), y_of(time)});
      if ((line.size() - 1) % every == 0) {
        marked.push_back(line.back());
      }
    }
    drawing += line_through(line, marked, looks.at(index));
    legend +=
        fmt::format(R"(<span><svg aria-hidden="true">{}</svg>{}</span>)",
                    line_through({{0, 5}, {34, 5}}, {{17, 5}}, looks.at(index)), all[index].name);
  }
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg class="plot" viewBox="0 0 310 220" role="img" )"
      R"(aria-label="{0}: time against nodes">{1}</svg><div class="legend">{2}</div></figure>)"
      "\n",
      title, drawing, legend);
}

// A record may hold anything, and an axis needs ends that are positive and not too far apart.
bool can_be_drawn(Point point) { return point.x >= 1 && point.y > 1e-6 && point.y < 1e12; }

}  // namespace

std::string graph_charts(const std::function<std::vector<Point>(std::string_view)>& points_of,
                         Scale scale) {
  std::string html;
  const auto add = [&](std::string_view title, std::initializer_list<std::string_view> steps) {
    std::vector<Series> all;
    for (const std::string_view step : steps) {
      std::vector<Point> points = points_of(step);
      std::erase_if(points, std::not_fn(can_be_drawn));
      if (!points.empty()) {
        all.push_back({replaced(step, '_', " "), std::move(points)});
      }
    }
    html += all.empty() ? "" : chart(title, all, scale);
  };
  add("Building, on the host", {"capture", "instantiate", "upload_call"});
  add("Launching, on the host",
      {"first_launch_call", "repeat_launch_call", "first_launch_total", "repeat_launch_total"});
  add("On the device", {"first_launch_device", "repeat_launch_device", "upload_device"});
  return html.empty() ? "" : R"(<div class="charts">)" + html + "</div>\n";
}

}  // namespace cuconform
