// Tells a steady rise from noise, given one figure for each of a soak's equal windows. No CUDA.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "metrics/estimate.hpp"

namespace cuconform {

// Half of the 2 MiB by which the driver grows its memory, so that one step a window counts. Longer
// soaks have longer windows, and so find slower leaks.
inline constexpr double most_bytes_a_window = 1 << 20;

// A host's speed may halve during a run; half as much again is the margin.
inline constexpr double most_slowdown = 2 * 1.5;

// Bytes gained while working, and in an idle spell at least as long just afterwards.
struct Growth {
  double working;
  double idle;
};

// The lower quartile of (growth at work - |change when idle|). A leak shows in most windows, and
// only at work; a cache fills in a few, and another process also comes and goes in the idle spells.
inline double steady_growth(std::span<const Growth> windows) {
  std::vector<double> own;
  for (const Growth& window : windows) {
    own.push_back(window.working - std::abs(window.idle));
  }
  return quantile(own, 0.25);
}

// The best time of the last quarter of the windows, over the worst of the first quarter: only a
// slowdown that stays counts.
inline double lasting_slowdown(std::span<const double> times) {
  const std::size_t quarter = times.size() / 4;
  return std::ranges::min(times.last(quarter)) / std::ranges::max(times.first(quarter));
}

}  // namespace cuconform
