#include "compare/calibrate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/errors.hpp"
#include "base/tree.hpp"
#include "base/yaml.hpp"
#include "compare/baseline.hpp"
#include "metrics/estimate.hpp"
#include "metrics/interference.hpp"
#include "record/components.hpp"
#include "record/link.hpp"
#include "record/status.hpp"
#include "verdict/bound_entry.hpp"
#include "verdict/judge.hpp"
#include "verdict/threshold_file.hpp"

namespace cuconform {
namespace {

// Empty if it is fit. A broken bound is left to held_within; a shared link spoils only its own
// figures.
std::string why_unfit(const Gpu& gpu) {
  if (!gpu.problems.empty()) {
    return gpu.problems.front().cause;
  }
  for (const TestResult& test : gpu.tests) {
    if (!test.symptoms.empty() && test.verdict != Verdict::known_issue) {
      return fmt::format("it failed {}", test.name);
    }
  }
  for (const MetricResult& metric : gpu.metrics) {
    if (metric.informational || !metric.unsupported.empty()) {
      continue;
    }
    if (!has_figure(metric)) {
      return fmt::format("{} has no usable value", metric.name);
    }
    for (const Interference& seen : relevant_interference(metric, metric.measured)) {
      if (seen.kind != Interference::Kind::link) {
        return fmt::format("{} was disturbed: {}", metric.name, seen.evidence);
      }
    }
  }
  return {};
}

void require_fit(const NamedRun& named, const std::string& model) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: cannot calibrate from this run: {}", named.name, cause));
  };
  if (const std::vector<Problem> problems = problems_of(named.run); !problems.empty()) {
    refuse(problems.front().cause);
  }
  for (const Gpu& gpu : named.run.gpus) {
    if (const std::string cause = why_unfit(gpu); !cause.empty()) {
      refuse(cause);
    }
    if (gpu.name != model) {
      refuse(fmt::format("it has a '{}', and a file is for one model, here '{}'", gpu.name, model));
    }
  }
}

// Runs that share a GPU are of one machine.
std::size_t count_machines(const std::vector<NamedRun>& runs) {
  std::set<std::string> seen;
  return std::ranges::count_if(runs, [&](const NamedRun& named) {
    bool all_new = true;
    for (const Gpu& gpu : named.run.gpus) {
      all_new &= seen.insert(gpu.uuid).second;
    }
    return all_new;
  });
}

// Text from a record cannot end the comment that it is in.
std::string comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char symbol) { return symbol < ' '; }, ' ');
  return fmt::format("# {}\n", text);
}

std::string provenance(const std::vector<NamedRun>& runs, std::size_t machines) {
  std::set<std::string> days;
  std::map<std::string, std::set<std::string>> facts;
  for (const auto& [name, run] : runs) {
    days.insert(run.started.substr(0, 10));
    facts["Driver"].insert(version_of(run.machine, "driver"));
    facts["Toolkit"].insert(run.machine.runtime);
    if (const std::string build = fact_in(run.machine.facts, "build"); !build.empty()) {
      facts["Build"].insert(build);
    }
    facts["CPU"].insert(run.machine.cpu);
    for (const Gpu& gpu : run.gpus) {
      facts["Link"].insert(to_string(gpu.link));
    }
  }
  std::string text =
      comment(machines == 1
                  ? "A baseline: it is tight, and holds only for the machine that was measured."
                  : "An envelope for any healthy machine with this model of GPU.") +
      comment(
          fmt::format("Written by `cuconform calibrate` {}. Runs: {}. Machines: {}. Measured: {}.",
                      version(), runs.size(), machines,
                      days.size() == 1 ? *days.begin() : *days.begin() + " to " + *days.rbegin()));
  for (const auto& [name, values] : facts) {
    text += comment(fmt::format("{}: {}", name, fmt::join(values, "; ")));
  }
  return text + comment("Beside each bound is the range that was measured.");
}

// A baseline replaces the shipped bound, and must not pass what that would fail.
Bound held_within(const Bound& shipped, Bound bound, const Metric& metric,
                  const std::vector<Measurement>& measured, bool accept) {
  for (const Measurement& each : measured) {
    if (const std::string cause = breach_of(shipped, each, metric.unit); !cause.empty()) {
      if (accept) {
        return bound;
      }
      throw InputError(
          fmt::format("{}: {} in the shipped thresholds; if the machine is healthy, add --accept",
                      metric.name, cause));
    }
  }
  bound.min = std::max(bound.min, shipped.min);
  for (const auto limit : {&Bound::max, &Bound::max_relative}) {
    if (shipped.*limit) {
      bound.*limit = std::min((bound.*limit).value_or(INFINITY), *(shipped.*limit));
    }
  }
  return bound;
}

std::string bound_line(const Metric& metric, const Bound& bound,
                       const std::vector<Measurement>& measured) {
  const auto [low, high] = std::ranges::minmax_element(measured, {}, &Measurement::value);
  return fmt::format("  {}: {}  # {} to {}\n", metric.name, bound_text(bound, metric.unit),
                     figure(*low->value), figure(*high->value));
}

}  // namespace

std::string calibrate(const std::vector<NamedRun>& runs, bool accept) {
  const std::vector<Gpu>& first = runs.front().run.gpus;
  const std::string model = first.empty() ? "" : first.front().name;
  std::map<std::string, std::vector<Measurement>> measured;
  std::map<std::string, Bound> shipped;
  for (const NamedRun& named : runs) {
    require_fit(named, model);
    for (const Gpu& gpu : named.run.gpus) {
      for (const MetricResult& metric : gpu.metrics) {
        if (has_figure(metric)) {
          measured[metric.name].push_back(metric.measured);
          shipped[metric.name] = metric.bound.value_or(Bound{});
        }
      }
    }
  }

  const std::size_t machines = count_machines(runs);
  const Fit fit = machines == 1 ? Fit::baseline : Fit::envelope;
  std::string bounds;
  for (const Metric& metric : all_metrics()) {
    const auto found = measured.find(metric.name);
    if (found == measured.end() || metric.informational) {
      continue;
    }
    // By its own samples alone, as a later run has nothing else to excuse it with.
    if (fit == Fit::baseline) {
      std::erase_if(found->second, shared_link_of);
    }
    if (found->second.empty()) {
      bounds += "  " + comment(metric.name + " is left to the earlier layers: the link was shared");
    } else if (const auto bound = derive_bound(metric, found->second, fit)) {
      bounds += bound_line(metric,
                           held_within(shipped[metric.name], *bound, metric, found->second, accept),
                           found->second);
    }
  }
  if (measured.empty()) {
    throw InputError(fmt::format(
        "{}: it has no metrics; calibrate from runs of `-L gpu` or `-L perf`", runs.front().name));
  }
  return fmt::format("{}format: {}\ngpu: {}\nbounds:\n{}", provenance(runs, machines),
                     threshold_format, yaml_text(model), bounds);
}

}  // namespace cuconform
