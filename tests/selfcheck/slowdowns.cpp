#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "compare/compare.hpp"
#include "metrics/estimate.hpp"
#include "tests/selfcheck/rig.hpp"

namespace cuconform {
namespace {

constexpr int tries = 10;
constexpr int allowed_misses = 1;

// In percent. The middle one is what must be caught.
using Steps = std::array<int, 5>;
constexpr std::size_t goal = 2;
constexpr Steps host_steps{10, 15, 20, 30, 50};
constexpr Steps device_steps{3, 4, 5, 10, 20};

struct Row {
  const char* fault;
  const char* test;
  // How the name of a metric that `compare` fails must end.
  const char* metric;
  Steps steps;
};

constexpr const char* line100 = "GraphCost.Line100IsWithinBounds";
constexpr std::array<Row, 6> matrix{{
    {"slow-graph-device", line100, "_launch_device", device_steps},
    {"slow-instantiation", line100, ".instantiate", host_steps},
    {"slow-graph-launch", line100, "_launch_call", host_steps},
    {"slow-synchronisation", "CallCost.RoundTripsAreWithinBounds", ".launch_sync", host_steps},
    {"slow-copy", "HostCopy.BandwidthIsWithinBounds", ".64MiB", device_steps},
    {"slow-launch", "EnqueueCost.PerOperationIsWithinBounds", "_kernel.eager_call", host_steps},
}};

// Whether `compare` catches it in enough of the tries, each against a clean run of its own.
bool is_caught(Rig& rig, const Row& row, int percent, const std::vector<Run>& clean) {
  std::vector<double> seen;
  int misses = 0;
  int inconclusive = 0;
  for (const Run& before : clean) {
    rig.inject(row.fault, percent);
    const Run after =
        rig.measure(fmt::format("{}-{}-{}", row.fault, percent, seen.size()), row.test);
    const Comparison comparison = compare(before, after, "the clean run");
    if (!rig.struck()) {
      fmt::print("{:<22} NEVER TRIGGERED\n", row.fault);
      return false;
    }
    const std::vector<MetricChange>& changes = comparison.gpus.front().metrics;
    // The red ones come first.
    const auto change = std::ranges::find_if(
        changes, [&](const MetricChange& it) { return it.name.ends_with(row.metric); });
    seen.push_back(change->worse_by * 100);
    inconclusive += change->verdict == Verdict::inconclusive ? 1 : 0;
    if (change->verdict != Verdict::fail && ++misses > allowed_misses) {
      break;
    }
  }
  fmt::print("{:<22} {:>3}% caught in {} of {} tries, {} inconclusive; measured as {:.1f}%\n",
             row.fault, percent, std::ssize(seen) - misses, seen.size(), inconclusive,
             median(seen));
  return misses <= allowed_misses;
}

// Walks down from a goal that was met while it is caught, or else up until it is.
void find_smallest(Rig& rig, const Row& row, bool met, const std::vector<Run>& clean) {
  if (met) {
    for (std::size_t step = goal; step > 0 && is_caught(rig, row, row.steps.at(step - 1), clean);
         --step) {
    }
  } else {
    for (std::size_t step = goal + 1;
         step < row.steps.size() && !is_caught(rig, row, row.steps.at(step), clean); ++step) {
    }
  }
}

bool raises_no_alarm(const char* test, const std::vector<Run>& clean) {
  int alarms = 0;
  for (std::size_t i = 1; i < clean.size(); ++i) {
    const Comparison comparison = compare(clean[i - 1], clean[i], "the clean run");
    for (const MetricChange& change : comparison.gpus.front().metrics) {
      if (is_red(change.verdict)) {
        fmt::print("  {}: {}: {}\n", to_string(change.verdict), change.name, change.reason);
      }
    }
    alarms += comparison.verdict == Verdict::fail ? 1 : 0;
  }
  fmt::print("{}: {} false alarms in {} clean pairs\n", test, alarms, clean.size() - 1);
  return alarms == 0;
}

}  // namespace

std::vector<std::string> slowdown_names() {
  std::vector<std::string> names(matrix.size());
  std::ranges::transform(matrix, names.begin(), &Row::fault);
  return names;
}

bool check_slowdowns(Rig& rig, const std::vector<std::string>& faults) {
  std::vector<Row> rows;
  std::ranges::copy_if(matrix, std::back_inserter(rows),
                       [&](const Row& row) { return std::ranges::count(faults, row.fault) > 0; });
  bool all_well = true;
  std::map<std::string, std::vector<Run>> clean;
  std::map<std::string, bool> met;
  for (const Row& row : rows) {
    std::vector<Run>& runs = clean[row.test];
    if (runs.empty()) {
      rig.inject("");
      for (int i = 0; i < tries; ++i) {
        runs.push_back(rig.measure(fmt::format("clean-{}-{}", row.test, i), row.test));
      }
      all_well &= raises_no_alarm(row.test, runs);
    }
    met[row.fault] = is_caught(rig, row, row.steps[goal], runs);
    all_well &= met[row.fault];
  }
  for (const Row& row : rows) {
    find_smallest(rig, row, met[row.fault], clean[row.test]);
  }
  if (rig.retakes() > 0) {
    fmt::print("The link was shared: {} runs were taken again, of at most {}\n", rig.retakes(),
               Rig::most_retakes);
  }
  return all_well;
}

}  // namespace cuconform
