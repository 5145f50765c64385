// Why a bound was broken, where the record shows a reason. It explains, and never excuses.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

// Names in a measurement's conditions and in a GPU's facts.
namespace condition {
inline constexpr const char* clocks_held_down = "clocks_held_down";
inline constexpr const char* remote_numa_node = "remote_numa_node";
}  // namespace condition

// A sentence, without a full stop, for each fact that can slow this metric. None unless it is red.
std::vector<std::string> likely_causes(const Gpu& gpu, const MetricResult& metric);

}  // namespace cuconform
