// What `cuconform sweep` measures. Times are in microseconds.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace cuconform {

struct SweepRow {
  int length = 0;
  int width = 0;
  bool single_entry = false;
  // In the order of sweep_columns. A device time whose latch expired is absent.
  std::array<std::optional<double>, 13> values;
};

// A column that ends in "_latch_expired" is 0 or 1, or in an average the share of the trials.
inline constexpr std::array<std::string_view, 13> sweep_columns{"capture_us",
                                                                "instantiate_us",
                                                                "first_launch_call_us",
                                                                "first_launch_total_us",
                                                                "repeat_launch_call_us",
                                                                "repeat_launch_total_us",
                                                                "first_launch_device_us",
                                                                "first_launch_latch_expired",
                                                                "repeat_launch_device_us",
                                                                "repeat_launch_latch_expired",
                                                                "upload_call_us",
                                                                "upload_device_us",
                                                                "upload_latch_expired"};

bool has_expired_latch(const SweepRow& row);

// Of each column, over the trials that have it.
SweepRow mean_of(const std::vector<SweepRow>& trials);

}  // namespace cuconform
