// The host, and the libraries on it.
#pragma once

#include <string>

#include "record/record.hpp"

namespace cuconform {

// "13.0" for 13000. Empty for 0.
std::string cuda_version_text(int version);

// The release of the loaded kernel module, as in "580.178.04". Empty if the files do not show one.
std::string module_version();

bool in_container();
bool in_virtual_machine();

// What the system's files and the environment tell. Calls no driver, so it cannot hang in one.
Machine describe_host();

// Adds what libcuda and NVML say of themselves.
void describe_driver(Machine& machine);

}  // namespace cuconform
