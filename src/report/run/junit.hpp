// junit.xml: a suite for the run and one for each GPU, with a case for each test and metric.
#pragma once

#include <string>

#include "record/record.hpp"

namespace cuconform {

std::string junit_report(const Run& run);

}  // namespace cuconform
