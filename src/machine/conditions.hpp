#pragma once

#include "record/record.hpp"

namespace cuconform {

// What slows the current CUDA device right now, under the names in core/causes.hpp: clocks that are
// held down, and a thread confined to a remote NUMA node. Usually nothing. Call it from the thread
// that measured, straight after the work. The first use of NVML in a process is slow, so call it
// once beforehand too.
Facts current_conditions();

}  // namespace cuconform
