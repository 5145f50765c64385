#include "core/hindsight.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/estimate.hpp"

namespace cuconform {
namespace {

// Beyond what sharing a core has cost any call whose margin is less.
constexpr double most_cost_of_sharing = 3;
// On a quiet link all samples of a pinned copy lie within 1.6%. Another tenant can be steady for a
// whole test, so that one stray sample, in either of two runs, is all that shows of it.
constexpr double quiet_link_range = 0.02;
constexpr double fastest_share = 0.1;
// Crowding slows even the fastest samples, by up to this share of the scatter that it adds.
constexpr double cost_of_scatter = 0.25;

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

std::optional<Interference> bearing_on(const Metric& metric, std::optional<Interference> link) {
  if (link && metric.name.starts_with("copy.") && metric.limit == Limit::host) {
    link->kind = Interference::Kind::cpu;
  }
  return link;
}

bool comes_near(const Metric& metric, const Measurement& then, const Measurement& now) {
  return std::ranges::any_of(now.samples, [&](double sample) {
    return metric.worse_factor(*then.value, sample) <= 1 + metric.margin;
  });
}

std::optional<Interference> slower_cores(const Metric& metric, const Measurement& then,
                                         const Measurement& now) {
  if (then.reference.empty() || now.reference.empty() || !then.value || !now.value) {
    return std::nullopt;
  }
  const double worse = metric.worse_factor(*then.value, *now.value);
  // By the quartiles, as a median tips over once half of the samples have changed their kind.
  const double slower = quantile(now.reference, 0.75) / quantile(then.reference, 0.25);
  if (slower <= quiet_reference_factor || worse > most_cost_of_sharing) {
    return std::nullopt;
  }
  return Interference{
      Interference::Kind::cpu,
      fmt::format("cores were {:.0f}% slower than in the earlier run, as when they are shared",
                  (slower - 1) * 100)};
}

std::optional<std::string> doubt_from_fastest(const Metric& metric, const Measurement& then,
                                              const Measurement& now, Verdict verdict) {
  const bool on_quiet_cores = metric.has_relative() && metric.quantile < 0.5;
  if (!on_quiet_cores) {
    return std::nullopt;
  }
  const std::vector<double> earlier = relative_samples(metric, then);
  const std::vector<double> later = relative_samples(metric, now);
  const double slower = quantile(later, fastest_share) / quantile(earlier, fastest_share) - 1;
  if (verdict == Verdict::pass && slower > metric.margin) {
    return fmt::format("its fastest samples are {:.0f}% slower, which the rest do not bear out",
                       slower * 100);
  }
  const double crowding = cost_of_scatter * std::max(0.0, scatter(later) - scatter(earlier));
  if (verdict == Verdict::fail && slower <= metric.margin + crowding) {
    return fmt::format("its fastest samples moved by only {:+.0f}%, as when cores are shared",
                       slower * 100);
  }
  return std::nullopt;
}

}  // namespace cuconform
