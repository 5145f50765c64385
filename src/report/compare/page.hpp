#pragma once

#include <string>

#include "report/compare/changes.hpp"

namespace cuconform {

// report.html for a comparison.
std::string changes_page(const Compared& compared);

}  // namespace cuconform
