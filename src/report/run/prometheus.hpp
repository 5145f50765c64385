#pragma once

#include <string>

#include "record/record.hpp"

namespace cuconform {

// A judged run as gauges, for node_exporter's text-file collector.
std::string prometheus_report(const Run& run);

}  // namespace cuconform
