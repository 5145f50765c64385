// Each metric is declared once, in catalogue.cpp. Validation, reports and docs derive from that.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cuconform {

enum class Better { lower, higher };

// What decides the figure, and so which interference can excuse it and how wide its envelope is.
enum class Limit {
  device,
  link,
  host,
  // A setting, which is read and not timed.
  setting
};

std::string_view to_string(Limit limit);

struct Metric {
  std::string name;
  std::string unit;
  Better better = Better::lower;
  Limit limit = Limit::device;
  // The host limits it, but its bytes cross the link, whose other tenants slow it too.
  bool crosses_link = false;
  // How it follows the CPU reference: as that time to this power. With 0 it has no relative figure.
  double cpu_exponent = 0;
  // Which quantile of a burst's rounds is a sample.
  double round_quantile = 0.5;
  // Which quantile of its samples is its value.
  double quantile = 0.5;
  // The least margin of a baseline, as a share of the value.
  double margin = 0;
  // How many samples are sought on quiet cores; 0 if any core will do.
  std::size_t quiet_samples = 0;
  // Of a ratio of two host times: the metric that is divided.
  std::string numerator;
  // It only restates other metrics, and has no bound.
  bool informational = false;
  std::string meaning;

  bool has_relative() const { return cpu_exponent > 0; }
  // Its work never reaches the GPU, and so follows the core alone.
  bool stays_on_host() const { return cpu_exponent >= 1; }
  bool on_quiet_cores() const { return quiet_samples > 0; }
  bool is_ratio() const { return unit == "ratio"; }

  // Above 1 if `now` is worse than `then`.
  double worse_factor(double then, double now) const {
    return better == Better::lower ? now / then : then / now;
  }
};

const std::vector<Metric>& all_metrics();

// Null if there is none.
const Metric* find_metric(std::string_view name);

// Those that match a pattern with `*`.
std::vector<const Metric*> metrics_matching(const std::string& pattern);

}  // namespace cuconform
