// What the suite checks, as `cuconform list` shows it.
#pragma once

#include <vector>

#include "record/manifest.hpp"
#include "report/format/content.hpp"
#include "report/format/screen.hpp"

namespace cuconform {

void show_tests(Screen& screen, const std::vector<Declaration>& tests);
void show_metrics(Screen& screen);

Table test_catalogue(const std::vector<Declaration>& tests);
Table metric_catalogue();

}  // namespace cuconform
