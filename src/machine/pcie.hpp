// How the current CUDA device is attached to the host.
#pragma once

#include <vector>

#include "record/record.hpp"

namespace cuconform {

// The link now: read it under load, as an idle GPU slows it. {0, 0} if it is unknown, or if copies
// bypass PCIe, as on GH200.
Link current_link();

// The best that the GPU supports, whatever its slot. {0, 0} likewise.
Link best_link();

// The best that the GPU and its slot support together. {0, 0} likewise.
Link best_link_in_slot();

// The CPUs of the GPU's NUMA node. None if that is unknown.
std::vector<int> cpus_near_gpu();

// The allowed CPUs on the GPU's NUMA node; all allowed CPUs if it is unknown or has none of them.
std::vector<int> local_cpus();

}  // namespace cuconform
