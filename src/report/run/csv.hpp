#pragma once

#include <string>
#include <string_view>

#include "record/record.hpp"

namespace cuconform {

// One field on one line, which a spreadsheet takes for text and never for a formula.
std::string csv_text(std::string_view text);

// A row for the judged run, and one for each problem, test and metric.
std::string csv_report(const Run& run);

}  // namespace cuconform
