#include "compare/disturbances.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "metrics/estimate.hpp"

namespace cuconform {
namespace {

// Beyond what sharing a core has cost any call whose margin is less.
constexpr double most_cost_of_sharing = 3;
// A core that nothing shares runs the CPU reference within this factor of its best time.
constexpr double quiet_reference_factor = 1.25;
// On a quiet link all samples of a pinned copy lie within 1.6%. Another tenant can be steady for a
// whole test, so that one stray sample, in either of two runs, is all that shows of it.
constexpr double quiet_link_range = 0.02;
// A busy host can hold uploads at a steady 52.8 GB/s in place of 55.1.
constexpr double most_cost_of_busy_host = 1.045;
// Crowding slows even the fastest samples, by up to this share of the scatter that it adds.
constexpr double cost_of_scatter = 0.25;
// A shared host wanders over seconds, which no sample of one test shows. Any more than this would
// leave a launch call that is 20% slower uncaught in over one try of ten.
constexpr double cost_of_wander = 0.02;

}  // namespace

std::optional<Interference> shared_link_in(const Gpu& gpu) {
  for (const char* name : {"copy.h2d.64MiB", "copy.d2h.64MiB"}) {
    const MetricResult* witness = find_named(gpu.metrics, name);
    if (witness == nullptr) {
      continue;
    }
    const std::vector<double>& samples = witness->measured.samples;
    const double range = quantile(samples, 1) / quantile(samples, 0) - 1;
    if (range > quiet_link_range || shared_link_of(witness->measured) != nullptr) {
      return Interference{
          Interference::Kind::link,
          fmt::format("the samples of {} lie {:.1f}% apart, as when the link is shared", name,
                      range * 100)};
    }
  }
  return std::nullopt;
}

std::optional<Interference> busy_host_of_link(const Metric& metric, const Measurement& then,
                                              const Measurement& now, const Gpu& later) {
  const MetricResult* witness = find_named(later.metrics, "copy.both.64MiB");
  if (metric.limit != Limit::link || witness == nullptr || !now.value ||
      metric.worse_factor(*then.value, *now.value) > most_cost_of_busy_host) {
    return std::nullopt;
  }
  if (const double seen = scatter(witness->measured.samples); seen > quiet_link_range) {
    return Interference{Interference::Kind::link,
                        fmt::format("the samples of {} scatter by {:.1f}%, as on a busy host",
                                    witness->name, seen * 100)};
  }
  return std::nullopt;
}

bool comes_near(const Metric& metric, const Measurement& then, const Measurement& now) {
  return std::ranges::any_of(now.samples, [&](double sample) {
    return metric.worse_factor(*then.value, sample) <= 1 + metric.margin;
  });
}

std::optional<Interference> slower_cores(const Metric& metric, const Measurement& then,
                                         const Measurement& now) {
  if (metric.on_quiet_cores() || then.reference.empty() || now.reference.empty() || !then.value ||
      !now.value) {
    return std::nullopt;
  }
  const double worse = metric.worse_factor(*then.value, *now.value);
  // The quartiles, as a median tips over once half of the samples have changed their kind of core.
  const double slower = quantile(now.reference, 0.75) / quantile(then.reference, 0.25);
  if (slower <= quiet_reference_factor || worse > most_cost_of_sharing) {
    return std::nullopt;
  }
  return Interference{
      Interference::Kind::cpu,
      fmt::format("cores were {:.0f}% slower than in the earlier run, as when they are shared",
                  (slower - 1) * 100)};
}

std::optional<std::string> doubt_about_slower_call(const Metric& metric, const Measurement& then,
                                                   const Measurement& now) {
  if (!metric.on_quiet_cores() || !then.relative || !now.relative) {
    return std::nullopt;
  }
  // Work on the host follows the clock closely. A call that reaches the GPU does so only roughly.
  const double least_raw = metric.stays_on_host() ? metric.margin / 2 : metric.margin;
  if (const double raw = metric.worse_factor(*then.value, *now.value) - 1; raw <= least_raw) {
    return fmt::format(
        "the raw time moved by only {:+.0f}%, so it is the cores' clock that changed", raw * 100);
  }
  const double added =
      scatter(relative_samples(metric, now)) - scatter(relative_samples(metric, then));
  const double beyond_margin =
      metric.worse_factor(*then.relative, *now.relative) - 1 - metric.margin;
  if (beyond_margin <= 0) {
    return std::nullopt;
  }
  if (beyond_margin <= cost_of_scatter * added) {
    return fmt::format("its samples scatter by {:.0f}% more, as when cores are shared",
                       added * 100);
  }
  if (beyond_margin <= cost_of_wander) {
    return "a shared host's own speed can wander that far; take the later run again";
  }
  return std::nullopt;
}

std::optional<std::string> doubt_about_worse_ratio(const Metric& metric, const Gpu& earlier,
                                                   const Gpu& later) {
  const MetricResult* then = find_named(earlier.metrics, metric.numerator);
  const MetricResult* now = find_named(later.metrics, metric.numerator);
  if (then == nullptr || now == nullptr || !then->measured.value || !now->measured.value) {
    return std::nullopt;
  }
  if (const double grew = metric.worse_factor(*then->measured.value, *now->measured.value) - 1;
      grew <= metric.margin / 2) {
    return fmt::format("{} moved by only {:+.0f}%, so the other side got faster", metric.numerator,
                       grew * 100);
  }
  return std::nullopt;
}

}  // namespace cuconform
