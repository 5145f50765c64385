#include "metrics/graph_sweep.hpp"

#include <algorithm>

namespace cuconform {

bool has_expired_latch(const SweepRow& row) {
  return std::ranges::count(row.values, std::optional<double>()) > 0;
}

SweepRow mean_of(const std::vector<SweepRow>& trials) {
  SweepRow mean = trials.front();
  for (std::size_t column = 0; column < mean.values.size(); ++column) {
    double sum = 0;
    int count = 0;
    for (const SweepRow& trial : trials) {
      sum += trial.values.at(column).value_or(0);
      count += trial.values.at(column) ? 1 : 0;
    }
    mean.values.at(column) = count > 0 ? std::optional(sum / count) : std::nullopt;
  }
  return mean;
}

}  // namespace cuconform
