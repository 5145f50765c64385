#include "tests/host/support/made_fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "compare/baseline.hpp"
#include "metrics/estimate.hpp"
#include "verdict/judge.hpp"

namespace cuconform {
namespace {

constexpr double planted_factor = 1.15;

Measurement redrawn(const Metric& metric, const Measurement& source, double worse,
                    std::mt19937& random) {
  const double factor = metric.better == Better::lower ? worse : 1 / worse;
  std::vector<double> samples;
  std::vector<double> reference;
  while (samples.size() < source.samples.size()) {
    const std::size_t round = random() % source.samples.size();
    samples.push_back(source.samples[round] * factor);
    if (!source.reference.empty()) {
      reference.push_back(source.reference[round]);
    }
  }
  Measurement made = estimate(metric, std::move(samples), std::move(reference));
  // The link's scatter has just been judged anew.
  std::ranges::copy_if(source.interference, std::back_inserter(made.interference),
                       [](const Interference& it) { return it.kind != Interference::Kind::link; });
  return made;
}

Gpu made_gpu(const std::vector<Run>& recorded, const FleetRecipe& recipe, int node, int index) {
  std::seed_seq identity{node, index};
  std::mt19937 random(identity);
  const double own = std::uniform_real_distribution(1.0, 1.05)(random);
  random.seed(random() + recipe.seed);

  Gpu gpu = recorded.front().gpus.front();
  gpu.index = index;
  gpu.uuid = made_uuid(node, index);
  gpu.pci_address = fmt::format("0000:{:02x}:00.0", index + 1);
  const auto planted = recipe.planted.find(gpu.uuid);
  for (MetricResult& result : gpu.metrics) {
    const Metric* metric = find_metric(result.name);
    const MetricResult* source =
        find_named(recorded[random() % recorded.size()].gpus.front().metrics, result.name);
    if (metric == nullptr || source == nullptr || !has_figure(*source)) {
      continue;
    }
    const bool timed =
        !metric->is_ratio() && metric->limit != Limit::setting && metric->unit != "B";
    double worse = timed ? recipe.shift * (metric->limit == Limit::device ? own : 1) : 1;
    worse *= planted != recipe.planted.end() && planted->second == result.name ? planted_factor : 1;
    result.measured = redrawn(*metric, source->measured, worse, random);
    result.set_aside.clear();
  }
  return gpu;
}

}  // namespace

std::string made_uuid(int node, int gpu) {
  return fmt::format("GPU-{:08x}-0000-0000-0000-{:012x}", node, gpu);
}

Run made_node(const std::vector<Run>& recorded, const FleetRecipe& recipe, int node) {
  Run run = recorded.front();
  run.machine.hostname = fmt::format("node{}", node);
  run.gpu_count.reset();
  run.gpus.clear();
  for (int index = 0; index < recipe.gpus_per_node; ++index) {
    run.gpus.push_back(made_gpu(recorded, recipe, node, index));
  }
  judge(run);
  return run;
}

}  // namespace cuconform
