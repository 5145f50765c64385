#include "verdict/causes.hpp"

#include <fmt/format.h>

#include "metrics/catalogue.hpp"
#include "record/link.hpp"

namespace cuconform {
namespace {

void blame_link(const Gpu& gpu, std::vector<std::string>& causes) {
  if (!peak_rate(gpu.link) || !peak_rate(gpu.best_link)) {
    return;
  }
  const bool narrow = gpu.link.width < gpu.best_link.width;
  if (narrow || gpu.link.generation < gpu.best_link.generation) {
    causes.push_back(fmt::format(
        "The link runs at {}, and the GPU supports {}: check {}", to_string(gpu.link),
        to_string(gpu.best_link),
        narrow ? "its seating, riser and slot" : "the slot's generation and the BIOS's settings"));
  }
}

}  // namespace

std::vector<std::string> likely_causes(const Gpu& gpu, const MetricResult& metric) {
  const Metric* declared = find_metric(metric.name);
  if (!is_red(metric.verdict) || !metric.bound || !metric.measured.value || !declared) {
    return {};
  }
  const Limit limit = declared->limit;
  std::vector<std::string> causes;
  if (limit == Limit::link || limit == Limit::setting) {
    blame_link(gpu, causes);
  }

  // What was seen at the measurement goes before what was seen at preflight.
  Facts seen = metric.measured.conditions;
  seen.insert(gpu.facts.begin(), gpu.facts.end());
  if (limit == Limit::device && seen.contains(condition::clocks_held_down)) {
    causes.push_back("The GPU's clocks were held down " + seen.at(condition::clocks_held_down));
  }
  if ((limit == Limit::link || limit == Limit::host) &&
      seen.contains(condition::remote_numa_node)) {
    causes.push_back("The GPU is on a remote NUMA node: " + seen.at(condition::remote_numa_node));
  }
  return causes;
}

}  // namespace cuconform
