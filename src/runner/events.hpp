#pragma once

#include "record/record.hpp"

namespace cuconform {

// Gives the run the Xid messages and ECC errors that are in the second answer of probe_events(),
// and not in the first.
void add_events_since(const Run& at_start, const Run& at_end, Run& run);

}  // namespace cuconform
