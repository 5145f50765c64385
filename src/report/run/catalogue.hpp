// What the suite checks, as `cuconform list` shows it.
#pragma once

#include <vector>

#include "record/manifest.hpp"
#include "report/format/content.hpp"
#include "report/format/screen.hpp"
#include "verdict/threshold_file.hpp"

namespace cuconform {

void show_tests(Screen& screen, const std::vector<Declaration>& tests);
void show_metrics(Screen& screen);

Table test_catalogue(const std::vector<Declaration>& tests);
Table metric_catalogue();

// For each component, its known faults against the releases that they were tried on.
std::vector<Table> fault_catalogue(const ThresholdFile& file);

}  // namespace cuconform
