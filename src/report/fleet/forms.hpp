// A judged fleet, in each of its forms.
#pragma once

#include <string>

#include "fleet/fleet.hpp"
#include "report/format/screen.hpp"

namespace cuconform {

void show_fleet(Screen& screen, const Fleet& fleet);

// docs/fleet.md describes it.
std::string fleet_json(const Fleet& fleet);

// One page with a heat map of every GPU.
std::string fleet_html(const Fleet& fleet);

}  // namespace cuconform
