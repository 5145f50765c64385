// What the driver has counted and logged so far.
#pragma once

#include <optional>

#include "machine/nvml.hpp"
#include "record/record.hpp"

namespace cuconform {

// Since the driver was loaded. Nothing if the GPU has no ECC, or NVML cannot tell.
std::optional<EccErrors> ecc_errors_of(nvml::Device device);

// All that the kernel's log still has, each led by its time. Nothing if this user may not read it.
std::optional<Xids> logged_xids();

}  // namespace cuconform
