#pragma once

#include <string>

#include "record/record.hpp"

namespace cuconform {

// report.html for a judged run.
std::string run_page(const Run& run);

}  // namespace cuconform
