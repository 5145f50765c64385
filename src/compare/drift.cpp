#include "compare/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "metrics/estimate.hpp"

namespace cuconform {
namespace {

// Enough samples to be of several cores, which differ among themselves.
constexpr std::ptrdiff_t stretch = 24;
// docs/detection.md has the measurements behind it.
constexpr double most_of_steady_host = 4.0 / 3;
// Calls with wider margins have them for being noisy, and move as far on a steady host.
constexpr double widest_margin_of_witness = 0.15;

double drift_of(const std::vector<double>& samples) {
  std::vector<double> medians;
  for (auto first = samples.begin(); samples.end() - first >= stretch; ++first) {
    medians.push_back(median({first, first + stretch}));
  }
  return medians.empty() ? 1 : std::ranges::max(medians) / std::ranges::min(medians);
}

std::optional<double> worse_factor(const Metric& metric, const Measurement& then,
                                   const Measurement& now) {
  if (then.relative && now.relative) {
    return metric.worse_factor(*then.relative, *now.relative);
  }
  if (then.value && now.value) {
    return metric.worse_factor(*then.value, *now.value);
  }
  return std::nullopt;
}

}  // namespace

Drift::Drift(const Gpu& gpu) {
  for (const MetricResult& result : gpu.metrics) {
    const Metric* metric = find_metric(result.name);
    if (metric == nullptr || !metric->on_quiet_cores() ||
        metric->margin > widest_margin_of_witness) {
      continue;
    }
    if (const double factor = drift_of(relative_samples(*metric, result.measured));
        factor > factor_) {
      factor_ = factor;
      witness_ = result.name;
    }
  }
}

std::optional<Interference> Drift::explains(const Metric& metric, const Measurement& then,
                                            const Measurement& now) const {
  const std::optional<double> worse = worse_factor(metric, then, now);
  if (affects(metric) && worse && *worse / factor_ <= 1 + metric.margin) {
    return evidence();
  }
  return std::nullopt;
}

std::optional<Interference> Drift::may_hide(const Metric& metric, const Measurement& then,
                                            const Measurement& now) const {
  const std::optional<double> worse = worse_factor(metric, then, now);
  const double limit = 1 + metric.margin;
  if (affects(metric) && metric.on_quiet_cores() && worse && *worse <= limit &&
      *worse * factor_ > limit) {
    return evidence();
  }
  return std::nullopt;
}

// Work that stays on the host keeps its speed in a slow spell.
bool Drift::affects(const Metric& metric) const {
  return factor_ > most_of_steady_host && metric.limit == Limit::host && !metric.stays_on_host();
}

Interference Drift::evidence() const {
  return {Interference::Kind::cpu,
          fmt::format("{} drifted by {:.0f}% as it was timed, as when the host changes speed",
                      witness_, (factor_ - 1) * 100)};
}

}  // namespace cuconform
