#include "compare/baseline.hpp"

#include <algorithm>
#include <cmath>

#include "metrics/estimate.hpp"

namespace cuconform {
namespace {

// docs/detection.md has the measurements behind these.
constexpr double device_room = 0.20;
// Healthy hosts with one model of GPU differ by up to four and a half times.
constexpr double host_room = 5.0;
// Other tenants can take over half of a link.
constexpr double link_room_from_best = 1.5;
constexpr double link_room_from_worst = 0.5;
// What the device time of a graph moves by between processes.
constexpr double device_jitter_us = 0.5;

// The margin that one measurement's own samples call for.
double margin_of_samples(const Metric& metric, const Measurement& measured) {
  // Its figure is of the fastest samples, which the scatter of the rest says little about.
  if (metric.on_quiet_cores()) {
    return 0;
  }
  const std::vector<double> samples =
      measured.relative ? relative_samples(metric, measured) : measured.samples;
  // A shared link wanders between runs by more than it scatters within one. Anything else gets five
  // standard errors of the median, from the quartiles as if the noise were normal.
  const double scatters =
      metric.limit == Limit::link ? 3 : 5 * 0.93 / std::sqrt(static_cast<double>(samples.size()));
  const double margin = scatters * scatter(samples);
  return std::isfinite(margin) ? margin : 0;
}

// Figures of one metric, seen from its bad side.
class Range {
 public:
  Range(const std::vector<double>& values, Better better)
      : lower_is_better_(better == Better::lower),
        best_(lower_is_better_ ? std::ranges::min(values) : std::ranges::max(values)),
        worst_(lower_is_better_ ? std::ranges::max(values) : std::ranges::min(values)) {}

  // How much worse the worst is than the best, as a share.
  double width() const { return std::max(worst_ / best_, best_ / worst_) - 1; }

  double beyond_worst(double margin) const {
    return lower_is_better_ ? worst_ * (1 + margin) : worst_ / (1 + margin);
  }

 private:
  bool lower_is_better_;
  double best_;
  double worst_;
};

double envelope_margin(const Metric& metric, const Range& range) {
  if (metric.limit == Limit::link) {
    return std::max(link_room_from_worst, (1 + link_room_from_best) / (1 + range.width()) - 1);
  }
  return std::max(metric.margin, metric.limit == Limit::host ? host_room : device_room);
}

}  // namespace

bool has_figure(const MetricResult& metric) {
  const std::optional<double>& value = metric.measured.value;
  return metric.measured.fault.empty() && value && std::isfinite(*value) && *value > 0;
}

std::optional<Bound> derive_bound(const Metric& metric, const std::vector<Measurement>& measured,
                                  Fit fit) {
  // The model does not decide these. A slot of an older generation is no fault either.
  const bool generic =
      (metric.is_ratio() && metric.limit != Limit::device) || metric.name == "link.generation";
  if (metric.informational || (fit == Fit::envelope && generic)) {
    return std::nullopt;
  }
  std::vector<double> values;
  std::vector<double> relatives;
  double margin = metric.margin;
  for (const Measurement& each : measured) {
    values.push_back(*each.value);
    if (each.relative && metric.has_relative()) {
      relatives.push_back(*each.relative);
    }
    margin = std::max(margin, margin_of_samples(metric, each));
  }
  if (metric.limit == Limit::setting) {
    return Bound{.min = std::ranges::min(values)};
  }

  Bound bound;
  const Range raw(values, metric.better);
  if (fit == Fit::baseline && relatives.size() == values.size()) {
    const Range relative(relatives, metric.better);
    bound.max_relative = relative.beyond_worst(std::max(margin, relative.width()));
  }
  margin = fit == Fit::envelope || bound.max_relative ? envelope_margin(metric, raw)
                                                      : std::max(margin, raw.width());
  if (metric.limit == Limit::device && metric.unit == "us" && metric.name.starts_with("graph.")) {
    margin = std::max(margin, device_jitter_us / raw.beyond_worst(0));
  }
  (metric.better == Better::lower ? bound.max : bound.min) = raw.beyond_worst(margin);
  return bound;
}

}  // namespace cuconform
