#pragma once

#include <string>

#include "report/compare/changes.hpp"

namespace cuconform {

// junit.xml for a comparison. A case fails if it got worse.
std::string junit_report(const Compared& compared);

}  // namespace cuconform
