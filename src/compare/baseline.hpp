// Bounds made from measurements: what `calibrate` writes and `compare` judges by.
#pragma once

#include <optional>
#include <vector>

#include "metrics/catalogue.hpp"
#include "record/record.hpp"

namespace cuconform {

enum class Fit {
  // Tight, for the machine that was measured.
  baseline,
  // For any healthy machine with that model of GPU.
  envelope
};

// The measurements are of separate runs or GPUs, and all have values. There is no bound for an
// informational metric, nor in an envelope for what the model does not decide.
std::optional<Bound> derive_bound(const Metric& metric, const std::vector<Measurement>& measured,
                                  Fit fit);

// Whether it has a figure that a bound can be made from.
bool has_figure(const MetricResult& metric);

}  // namespace cuconform
