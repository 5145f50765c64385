#include "core/hindsight.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/estimate.hpp"

namespace cuconform {
namespace {

// Beyond what sharing a core has cost any call whose margin is less.
constexpr double most_cost_of_sharing = 3;
// Some sharing slows the reference by as little as a tenth, which passes for quiet, and the graph
// launch call by two thirds.
constexpr double least_sign_of_sharing = 1.08;
// On a quiet link all samples of a pinned copy lie within 1.6%. Another tenant can be steady for a
// whole test, so that one stray sample, in either of two runs, is all that shows of it.
constexpr double quiet_link_range = 0.02;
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
  // On any core it takes the quartiles, as a median tips over once half of the samples have changed
  // their kind. The search for quiet cores has left out the much slower kind.
  const double share = metric.on_quiet_cores() ? 0.5 : 0.75;
  const double slower = quantile(now.reference, share) / quantile(then.reference, 1 - share);
  if (slower <= quiet_reference_factor || worse > most_cost_of_sharing) {
    return std::nullopt;
  }
  return Interference{
      Interference::Kind::cpu,
      fmt::format("cores were {:.0f}% slower than in the earlier run, as when they are shared",
                  (slower - 1) * 100)};
}

bool was_crowded(const Gpu& gpu) {
  return std::ranges::any_of(gpu.metrics, [](const MetricResult& result) {
    const Metric* metric = find_metric(result.name);
    const std::vector<Interference>& seen = result.measured.interference;
    return metric != nullptr && metric->on_quiet_cores() &&
           std::ranges::count(seen, Interference::Kind::cpu, &Interference::kind) > 0;
  });
}

std::optional<Interference> lightly_shared_cores(const Metric& metric, const Measurement& crowded,
                                                 const Measurement& other) {
  if (!metric.on_quiet_cores() || !crowded.relative || !other.relative) {
    return std::nullopt;
  }
  const double slower =
      quantile(crowded.reference, metric.quantile) / quantile(other.reference, metric.quantile);
  if (slower > least_sign_of_sharing &&
      metric.worse_factor(*other.relative, *crowded.relative) <= most_cost_of_sharing) {
    return Interference{
        Interference::Kind::cpu,
        fmt::format("the host was crowded, and its best cores {:.0f}% slower than in the other run",
                    (slower - 1) * 100)};
  }
  return std::nullopt;
}

std::optional<std::string> doubt_about_call(const Metric& metric, const Measurement& then,
                                            const Measurement& now, Verdict verdict,
                                            bool sound_reference) {
  if (!metric.on_quiet_cores() || !then.relative || !now.relative ||
      verdict == Verdict::inconclusive) {
    return std::nullopt;
  }
  const double raw = metric.worse_factor(*then.value, *now.value) - 1;
  // A package's reference is up to a tenth faster than that of a build from source, and sharing a
  // core can slow it by a tenth more than the call.
  if (!sound_reference && (raw > metric.margin) != (verdict == Verdict::fail)) {
    return fmt::format(
        "the raw time moved by {:+.0f}%, and the CPU reference was disturbed or built differently",
        raw * 100);
  }
  if (verdict == Verdict::fail && raw <= metric.margin / 2) {
    return fmt::format("the raw time moved by only {:+.0f}%, so it is the reference that changed",
                       raw * 100);
  }
  const double added =
      scatter(relative_samples(metric, now)) - scatter(relative_samples(metric, then));
  const double beyond_margin =
      metric.worse_factor(*then.relative, *now.relative) - 1 - metric.margin;
  if (verdict == Verdict::fail && beyond_margin > 0 && beyond_margin <= cost_of_scatter * added) {
    return fmt::format("its samples scatter by {:.0f}% more, as when cores are shared",
                       added * 100);
  }
  return std::nullopt;
}

}  // namespace cuconform
