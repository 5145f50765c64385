// The parts of a run's page that show one GPU's results. All are markup, and empty without any.
#pragma once

#include <string>

#include "record/record.hpp"

namespace cuconform {

std::string graph_cost_html(const Gpu& gpu);
std::string pipeline_html(const Gpu& gpu);

// Folded by family and by area. A fold with anything red in it is open.
std::string metrics_html(const Gpu& gpu, bool open_all);
std::string tests_html(const Run& run, const Gpu& gpu);

}  // namespace cuconform
