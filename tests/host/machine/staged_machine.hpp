// A machine for the real `cuconform doctor`, probe and CUDA runtime to examine: prepared /proc,
// /sys and /dev trees, and stand-ins that come before any real driver's libraries.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "record/record.hpp"
#include "tests/host/support/scratch.hpp"

namespace cuconform {

// It starts out with one GPU, and with nothing that would explain a failure.
class StagedMachine : public testing::Test {
 protected:
  static constexpr const char* release = "580.65.06";

  // The least that a threshold file can say.
  static inline const std::string any_thresholds =
      "format: 1\nbounds: {link.width: {min: 1, unit: lanes}}\n";

  StagedMachine();

  // `path` is absolute, as the staged machine sees it.
  void put(const std::string& path, const std::string& content = "");
  void remove(const std::string& path);

  // Makes a device node exist and refuse to open, even for root.
  void block(const std::string& path);

  // Puts GPU `index` on the bus, at the address that the stand-in NVML gives it.
  void add_gpu(int index, const std::string& driver = "nvidia");

  // Makes libcuda.so.1 lead to a stand-in with this path.
  void use_libcuda(const std::string& path);

  // Puts a shell script in the probe's place.
  void use_probe(const std::string& script);

  Ending doctor(const std::vector<std::string>& options = {}) const;

  // The one problem that `doctor` finds when cuInit returns `error`. Expects exit code 4.
  Problem diagnosis_of(int error);

  Scratch scratch;
  std::map<std::string, std::string> environment;
};

}  // namespace cuconform
