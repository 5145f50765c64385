// What the terminal and the page say about a fleet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fleet/fleet.hpp"
#include "report/format/content.hpp"

namespace cuconform {

struct FleetItem {
  // None if it is only worth knowing.
  std::optional<Verdict> verdict;
  std::string title;
  Fields fields;
};

struct FleetSection {
  std::string title;
  std::vector<FleetItem> items;
};

// Those that have items.
std::vector<FleetSection> fleet_sections(const Fleet& fleet);

// The number of GPUs of each model, by how they did.
Table model_table(const Fleet& fleet);

// What follows the verdict.
std::string fleet_headline(const Fleet& fleet);

// "60 us against 52.2 us: 14.9% worse (8.2% allowed)".
std::string describe_deviation(const MetricChange& change);

}  // namespace cuconform
