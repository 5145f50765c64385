// From samples to the figure that is judged.
#pragma once

#include <string>
#include <vector>

#include "metrics/catalogue.hpp"
#include "record/record.hpp"

namespace cuconform {

// Interpolated; `share` is from 0 to 1. NaN if there are no values or one is not finite.
double quantile(std::vector<double> values, double share);

inline double median(const std::vector<double>& values) { return quantile(values, 0.5); }

// The distance between the quartiles, as a share of the median.
double scatter(const std::vector<double>& values);

// Each sample as it would be on a CPU that takes 50 us for the reference loop.
std::vector<double> relative_samples(const Metric& metric, const Measurement& measurement);

// `reference` has one time for each sample, or is empty.
Measurement estimate(const Metric& metric, std::vector<double> samples,
                     std::vector<double> reference);

// What its own samples showed of other tenants. Null if nothing.
const Interference* shared_link_of(const Measurement& measurement);

// For reading: four significant digits or all whole ones, as in "52.23", "0.004512" and "18432".
std::string figure(double value);

// With its unit, as in "52.23 us". Ratios have none.
std::string figure(double value, const std::string& unit);

}  // namespace cuconform
