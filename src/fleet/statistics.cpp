#include "fleet/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "metrics/estimate.hpp"
#include "verdict/judge.hpp"

namespace cuconform {
namespace {

// Differences are logarithms of ratios here, so that they add up. Positive is worse.
// docs/fleet.md has the benchmark behind these numbers.

// What healthy GPUs of one model differ by, and what one GPU differs by from one boot to the next.
constexpr double between_gpus = 0.05;
constexpr double between_boots = 0.02;
// One run among thousands meets a host's bad moment, which a baseline's second attempt would pass.
constexpr double link_slack = 0.30;
constexpr double host_slack = 0.50;
// A shared core can take twice as long, and can pass for a quiet one.
constexpr double least_host_factor = 2;
// Distances between the quartiles; 4 is 5.4 standard deviations of normal noise.
constexpr double fence = 4;
// A device metric's margin is for its noisiest known machine. This many peers show how steady it is
// here: it is then allowed the limit, or that much beyond 98% of them if that is more.
constexpr std::size_t many_peers = 50;
constexpr double steady_limit = 0.10;
constexpr double beyond_nearly_all = 0.04;
constexpr double least_device_shift = 0.02;
constexpr double least_other_shift = 0.03;
constexpr double standard_errors = 5;

double slack(const Metric& metric, double on_device) {
  switch (metric.limit) {
    case Limit::device:
      return std::log1p(on_device);
    case Limit::link:
      return std::log1p(link_slack);
    case Limit::host:
      return std::log(std::max(1 + host_slack, least_host_factor / (1 + metric.margin)));
    case Limit::setting:
      break;
  }
  return 0;
}

// A shared link nearly always scatters, and its slack allows for that.
bool is_disturbed(const Reading& reading) {
  return reading.interference && reading.interference != Interference::Kind::link;
}

bool by_relative(const Reading& base, const Reading& now) {
  return base.relative > 0 && now.relative > 0;
}

double difference(const Metric& metric, const Reading& base, const Reading& now) {
  return std::log(by_relative(base, now) ? metric.worse_factor(base.relative, now.relative)
                                         : metric.worse_factor(base.value, now.value));
}

// The distance between the quartiles, from the better half alone: faults only make things worse,
// so even a whole rack of slow GPUs does not widen it.
double spread(const std::vector<double>& differences) {
  return 2 * (median(differences) - quantile(differences, 0.25));
}

Reading median_reading(const std::vector<Reading>& readings) {
  std::vector<double> values;
  std::vector<double> relatives;
  for (const Reading& reading : readings) {
    values.push_back(reading.value);
    relatives.push_back(reading.relative);
  }
  return {median(values), std::ranges::min(relatives) > 0 ? median(relatives) : 0};
}

Measurement measurement_of(const Reading& reading, bool relative) {
  Measurement measurement{.value = reading.value};
  if (relative) {
    measurement.relative = reading.relative;
  }
  if (reading.interference) {
    measurement.interference = {{*reading.interference}};
  }
  return measurement;
}

// The baseline of `base`, with `room` more.
Bound bound_around(const Metric& metric, const Reading& base, bool relative, double room) {
  Bound bound = *derive_bound(metric, {measurement_of(base, relative)}, Fit::baseline);
  for (std::optional<double>* most : {&bound.max, &bound.max_relative}) {
    if (*most) {
      **most *= std::exp(room);
    }
  }
  if (bound.min) {
    *bound.min /= std::exp(room);
  }
  return bound;
}

double margin_of(const Metric& metric, const Reading& base, const Bound& bound) {
  return difference(metric, base,
                    {bound.max.value_or(bound.min.value_or(0)), bound.max_relative.value_or(0)});
}

double baseline_margin(const Metric& metric, const Reading& base) {
  return margin_of(metric, base, bound_around(metric, base, base.relative > 0, 0));
}

double heat_of(const MetricChange& change) {
  const double used =
      change.margin > 0 ? std::log1p(change.worse_by) / std::log1p(change.margin) : 0;
  return is_red(change.verdict) ? std::max(used, 1.0) : used;
}

void judge_reading(const Metric& metric, const Reading& base, const Reading& now, double room,
                   Standing& standing) {
  // With no second attempt, a few samples must not decide: neither lucky ones of the baseline, nor
  // stray slow ones. A link that scatters is inconclusive instead.
  room += base.may_be_worse + (metric.limit == Limit::link ? 0 : now.may_be_better);
  const bool relative = by_relative(base, now);
  MetricResult result{.name = metric.name,
                      .unit = metric.unit,
                      .measured = measurement_of(now, relative),
                      .bound = bound_around(metric, base, relative, room)};
  judge(result);
  MetricChange change{.name = std::move(result.name),
                      .unit = metric.unit,
                      .before = base.value,
                      .after = now.value,
                      .relative = relative,
                      .worse_by = std::expm1(difference(metric, base, now)),
                      .margin = std::expm1(margin_of(metric, base, *result.bound)),
                      .verdict = result.verdict,
                      .reason = std::move(result.reason)};
  if (is_red(change.verdict)) {
    standing.verdict = std::max(standing.verdict, change.verdict);
    const auto rank = [](const MetricChange& it) { return std::pair(it.verdict, heat_of(it)); };
    standing.changes.insert(
        std::ranges::upper_bound(standing.changes, rank(change), std::greater(), rank), change);
  }
  if (const double heat = heat_of(change); standing.hottest.name.empty() || heat > standing.heat) {
    standing.heat = heat;
    standing.hottest = std::move(change);
  }
}

double room_among_peers(const Metric& metric, const Reading& typical,
                        const std::vector<Reading>& peers) {
  if (metric.limit == Limit::setting) {
    return 0;
  }
  std::vector<double> differences(peers.size());
  std::ranges::transform(peers, differences.begin(),
                         [&](const Reading& it) { return difference(metric, typical, it); });
  const double room =
      std::max(slack(metric, between_gpus), fence * (spread(differences) - between_gpus));
  // Memory comes in steps, which may be rare and large.
  if (metric.limit != Limit::device || metric.unit == "B" || peers.size() < many_peers) {
    return room;
  }
  const double limit =
      std::max(std::log1p(steady_limit), quantile(differences, 0.98) + beyond_nearly_all);
  return std::min(room, limit - baseline_margin(metric, typical));
}

// Returns whether there were enough peers.
bool compare_group(std::size_t index, const std::vector<Standing*>& group) {
  const Metric& metric = all_metrics()[index];
  std::vector<Reading> peers;
  for (const Standing* each : group) {
    if (!is_disturbed(each->gpu->readings[index])) {
      peers.push_back(each->gpu->readings[index]);
    }
  }
  if (peers.size() < min_peers) {
    return false;
  }
  const Reading typical = median_reading(peers);
  const double room = room_among_peers(metric, typical, peers);
  for (Standing* each : group) {
    judge_reading(metric, typical, each->gpu->readings[index], room, *each);
  }
  return true;
}

// The pairs that have one metric on both sides.
struct Series {
  std::vector<Standing*> standings;
  std::vector<Reading> before;
  std::vector<Reading> after;
  // Of those that were not disturbed.
  std::vector<double> differences;
  std::set<const FleetNode*> nodes;
};

std::optional<MetricChange> find_shift(const Metric& metric, const Series& series) {
  if (series.differences.size() < min_peers) {
    return std::nullopt;
  }
  // The GPUs of a node share its host, and so its noise.
  const bool on_device = metric.limit == Limit::device;
  const auto count =
      static_cast<double>(on_device ? series.differences.size() : series.nodes.size());
  const Reading before = median_reading(series.before);
  const Reading after = median_reading(series.after);
  // Few pairs say little about their own scatter, so what one GPU is allowed fades out slowly.
  const double of_one = baseline_margin(metric, before) + slack(metric, between_boots);
  const double quartiles = quantile(series.differences, 0.75) - quantile(series.differences, 0.25);
  const double least = std::max({std::log1p(on_device ? least_device_shift : least_other_shift),
                                 standard_errors * 0.93 * quartiles / std::sqrt(count),
                                 of_one / std::max(1.0, count / 2)});
  const double shift = median(series.differences);
  if (std::abs(shift) <= least) {
    return std::nullopt;
  }
  const auto scattered = std::ranges::count_if(
      series.after, [](const Reading& it) { return it.interference.has_value(); });
  const Verdict if_worse =
      2 * scattered > std::ssize(series.after) ? Verdict::inconclusive : Verdict::fail;
  return MetricChange{.name = metric.name,
                      .unit = metric.unit,
                      .before = before.value,
                      .after = after.value,
                      .relative = by_relative(before, after),
                      .worse_by = std::expm1(shift),
                      .margin = std::expm1(least),
                      .verdict = shift > 0 ? if_worse : Verdict::pass};
}

void judge_series(const Metric& metric, const Series& series, double room) {
  const bool has_typical = metric.limit == Limit::device && series.before.size() >= min_peers;
  const Reading typical = has_typical ? median_reading(series.before) : Reading{};
  for (std::size_t i = 0; i < series.before.size(); ++i) {
    // Some device times have a rare fast regime. A figure that beat the peers' by more than GPUs
    // differ is no baseline, so theirs stands in.
    const bool lucky = has_typical && difference(metric, typical, series.before[i]) < -between_gpus;
    judge_reading(metric, lucky ? typical : series.before[i], series.after[i],
                  lucky ? room + between_gpus : room, *series.standings[i]);
  }
}

Series series_of(std::size_t index, std::vector<Pair>& pairs, Upgrade& upgrade) {
  Series series;
  for (Pair& pair : pairs) {
    const Reading& before = pair.before.gpu->readings[index];
    const Reading& after = pair.after.gpu->readings[index];
    if (before.value == 0 || after.value == 0) {
      continue;
    }
    if (is_disturbed(before)) {
      ++upgrade.disturbed;
      continue;
    }
    series.standings.push_back(&pair.after);
    series.before.push_back(before);
    series.after.push_back(after);
    if (!is_disturbed(after)) {
      series.differences.push_back(difference(all_metrics()[index], before, after));
      series.nodes.insert(pair.after.node);
    }
  }
  return series;
}

}  // namespace

void compare_with_peers(FleetModel& model) {
  std::set<const Standing*> without_peers;
  for (std::size_t index = 0; index < all_metrics().size(); ++index) {
    // What the host or its links decide is compared only among hosts with the same CPU.
    const bool on_device = all_metrics()[index].limit == Limit::device;
    std::map<std::string_view, std::vector<Standing*>> groups;
    for (Standing& each : model.gpus) {
      if (each.gpu->readings[index].value > 0) {
        groups[on_device ? std::string_view() : each.node->cpu].push_back(&each);
      }
    }
    for (const auto& [cpu, group] : groups) {
      if (!compare_group(index, group)) {
        without_peers.insert(group.begin(), group.end());
      }
    }
  }
  model.without_peers = without_peers.size();
}

void compare_pairs(const std::string& model, std::vector<Pair>& pairs, Upgrade& upgrade) {
  if (pairs.size() < min_peers) {
    upgrade.unsure_models.push_back(model);
  }
  for (std::size_t index = 0; index < all_metrics().size(); ++index) {
    const Metric& metric = all_metrics()[index];
    const Series series = series_of(index, pairs, upgrade);
    double room = slack(metric, between_boots);
    if (series.differences.size() >= min_peers && metric.limit != Limit::setting) {
      room = std::max(room, fence * spread(series.differences));
    }
    if (const std::optional<MetricChange> shift = find_shift(metric, series)) {
      upgrade.shifts.push_back({model, series.differences.size(), *shift});
      room += std::max(0.0, std::log1p(shift->worse_by));
    }
    judge_series(metric, series, room);
  }
  std::ranges::stable_sort(upgrade.shifts, std::greater(),
                           [](const Shift& it) { return it.change.worse_by; });
  for (Pair& pair : pairs) {
    if (is_red(pair.after.verdict)) {
      upgrade.regressions.push_back(std::move(pair.after));
    }
  }
}

}  // namespace cuconform
