#include "core/hindsight.hpp"

#include <fmt/format.h>

#include "core/estimate.hpp"

namespace cuconform {
namespace {

// Beyond what sharing a core has cost any call whose margin is less.
constexpr double most_cost_of_sharing = 3;

}  // namespace

std::optional<Interference> shared_link_in(const Gpu& gpu, const Metric& metric) {
  if (metric.limit != Limit::link) {
    return std::nullopt;
  }
  for (const char* name : {"copy.h2d.64MiB", "copy.d2h.64MiB"}) {
    const MetricResult* witness = find_named(gpu.metrics, name);
    if (const Interference* seen =
            witness == nullptr ? nullptr : shared_link_of(witness->measured)) {
      return Interference{seen->kind, fmt::format("in {}, {}", name, seen->evidence)};
    }
  }
  return std::nullopt;
}

std::optional<Interference> slower_cores(const Metric& metric, const Measurement& then,
                                         const Measurement& now) {
  if (then.reference.empty() || now.reference.empty() || !then.value || !now.value) {
    return std::nullopt;
  }
  const double worse =
      metric.better == Better::lower ? *now.value / *then.value : *then.value / *now.value;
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

}  // namespace cuconform
