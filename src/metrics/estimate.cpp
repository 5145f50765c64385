#include "metrics/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace cuconform {
namespace {

constexpr double standard_reference_us = 50;

// Five digits are more than any clock here gives, and keep the record small.
double rounded(double value) { return std::strtod(fmt::format("{:.5g}", value).c_str(), nullptr); }

}  // namespace

double quantile(std::vector<double> values, double share) {
  if (values.empty() || !std::ranges::all_of(values, [](double it) { return std::isfinite(it); })) {
    return NAN;
  }
  std::ranges::sort(values);
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

double scatter(const std::vector<double>& values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / std::abs(median(values));
}

std::vector<double> relative_samples(const Metric& metric, const Measurement& measurement) {
  std::vector<double> scaled(std::min(measurement.samples.size(), measurement.reference.size()));
  for (std::size_t i = 0; i < scaled.size(); ++i) {
    scaled[i] = measurement.samples[i] *
                std::pow(standard_reference_us / measurement.reference[i], metric.cpu_exponent);
  }
  return scaled;
}

Measurement estimate(const Metric& metric, std::vector<double> samples,
                     std::vector<double> reference) {
  std::ranges::transform(samples, samples.begin(), rounded);
  std::ranges::transform(reference, reference.begin(), rounded);
  Measurement measurement{.value = rounded(quantile(samples, metric.quantile)),
                          .samples = std::move(samples),
                          .reference = std::move(reference)};
  if (metric.has_relative() && !measurement.reference.empty()) {
    measurement.relative =
        rounded(quantile(relative_samples(metric, measurement), metric.quantile));
  }
  // Other tenants of a link cannot be seen, but they scatter its samples. A quiet one keeps
  // those of a pinned copy within 1%.
  if (const double seen = scatter(measurement.samples);
      metric.limit == Limit::link && seen > metric.margin / 2) {
    measurement.interference.push_back(
        {Interference::Kind::link,
         fmt::format("the samples scatter by {:.1f}%, as when the link is shared", seen * 100)});
  }
  return measurement;
}

const Interference* shared_link_of(const Measurement& measurement) {
  const std::vector<Interference>& seen = measurement.interference;
  const auto found = std::ranges::find(seen, Interference::Kind::link, &Interference::kind);
  return found == seen.end() ? nullptr : &*found;
}

std::string figure(double value) {
  if (std::isfinite(value) && std::abs(value) >= 1000) {
    return fmt::format("{:.0f}", value);
  }
  return fmt::format("{:.4g}", value);
}

std::string figure(double value, const std::string& unit) {
  return unit == "ratio" ? figure(value) : fmt::format("{} {}", figure(value), unit);
}

}  // namespace cuconform
