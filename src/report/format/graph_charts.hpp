// The cost of a graph against its size, for a run's page and a sweep's.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cuconform {

struct Point {
  double x = 0;
  double y = 0;
};

enum class Scale { linear, logarithmic };

// `points_of` gives nodes and microseconds, by rising size, for a step such as "capture". The
// result is markup, and empty if there are no points.
std::string graph_charts(const std::function<std::vector<Point>(std::string_view)>& points_of,
                         Scale scale);

}  // namespace cuconform
