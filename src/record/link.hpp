#pragma once

#include <optional>
#include <string>

#include "record/record.hpp"

namespace cuconform {

// What the link can carry one way in GB/s, after line coding. Nothing if it is unknown.
std::optional<double> peak_rate(Link link);

// "PCIe 5 x16", or "unknown".
std::string to_string(Link link);

}  // namespace cuconform
