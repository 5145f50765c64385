// ctest's setup fixtures. One that fails stops what depends on it.
#pragma once

#include <string>

#include "base/errors.hpp"
#include "base/tree.hpp"
#include "runner/run_directory.hpp"

namespace cuconform {

// Claims the run directory, records the machine, loads the thresholds and writes a first, red
// run.json. Only bad input fails it: a machine with one bad GPU still has the others tested.
ExitCode preflight_node(const Tree& tree, const RunDirectory& directory);

// Makes a context and runs a kernel on the GPU that the plan listed.
ExitCode preflight_gpu(const Tree& tree, const RunDirectory& directory, int index,
                       const std::string& uuid);

}  // namespace cuconform
