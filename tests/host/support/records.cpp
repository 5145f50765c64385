#include "tests/host/support/records.hpp"

#include "metrics/estimate.hpp"
#include "verdict/judge.hpp"

namespace cuconform {

MetricResult metric_of(const std::string& name, double value) {
  const Metric& metric = *find_metric(name);
  constexpr std::size_t count = 5;
  const std::vector<double> reference(metric.has_relative() ? count : 0, 50);
  return {.name = name,
          .unit = metric.unit,
          .test = "Speed.IsWithinBounds",
          .informational = metric.informational,
          .measured = estimate(metric, std::vector(count, value), reference)};
}

Run green_run() {
  Gpu gpu{.name = "Test GPU",
          .uuid = "GPU-0",
          .pci_address = "0000:01:00.0",
          .link = {5, 16},
          .best_link = {5, 16},
          .thresholds = {"test.yaml"},
          .tests = {{.name = "Suite.Works"}, {.name = "Speed.IsWithinBounds"}},
          .metrics = {metric_of(device_metric, 52), metric_of(host_metric, 80),
                      metric_of(link_metric, 54)}};
  gpu.metrics[0].bound = {.max = 66, .file = "test.yaml", .line = 3};
  gpu.metrics[1].bound = {.max = 300, .file = "test.yaml", .line = 4};
  gpu.metrics[2].bound = {.min = 21, .file = "test.yaml", .line = 5};
  Run run{.version = "0.1.0",
          .id = "20260301-093000-000000",
          .started = "2026-03-01T09:30:00Z",
          .finished = true,
          .complete = true,
          .tree = "/opt/cuconform",
          .machine = {.hostname = "node1",
                      .cpu = "Test CPU",
                      .driver = "580.178.04",
                      .runtime = "13.0",
                      .components = {{"cusparse", "12.6.3"}}},
          .declarations = {{.name = "Suite.Works",
                            .binary = "cuconform-graphs",
                            .area = "graphs",
                            .promise = "It works",
                            .source = "The manual"},
                           {.name = "Speed.IsWithinBounds",
                            .binary = "cuconform-perf",
                            .area = "perf",
                            .kind = TestKind::perf,
                            .promise = "It is fast"}},
          .gpus = {gpu}};
  judge(run);
  return run;
}

}  // namespace cuconform
