#pragma once

#include <string>

#include "record/record.hpp"

namespace cuconform {

// A judged run, for a job summary or a ticket.
std::string markdown_report(const Run& run);

}  // namespace cuconform
