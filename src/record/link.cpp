#include "record/link.hpp"

#include <fmt/format.h>

#include <array>

namespace cuconform {

std::optional<double> peak_rate(Link link) {
  // Gbit/s a lane: 8b/10b coding up to generation 2, 128b/130b up to 5, then flits of 242 in 256.
  constexpr std::array lane_rates{2.5 * 8 / 10,     5.0 * 8 / 10,     8.0 * 128 / 130,
                                  16.0 * 128 / 130, 32.0 * 128 / 130, 64.0 * 242 / 256};
  if (link.generation < 1 || link.generation > std::ssize(lane_rates) || link.width < 1) {
    return std::nullopt;
  }
  return lane_rates.at(link.generation - 1) * link.width / 8;
}

std::string to_string(Link link) {
  return link.generation > 0 && link.width > 0
             ? fmt::format("PCIe {} x{}", link.generation, link.width)
             : "unknown";
}

}  // namespace cuconform
