// What changed in the tests of one GPU, test by test and fault by fault.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compare/compare.hpp"

namespace cuconform {

struct GpuPair {
  const Gpu& before;
  const Gpu& after;
  const Run& earlier_run;
  const Run& later_run;
};

// The verdict on a result of that test which only the earlier run has, and the reason.
std::pair<Verdict, std::string> on_vanished(const GpuPair& pair, const std::string& test);

// The worst first.
std::vector<TestChange> compare_tests(const GpuPair& pair);

// Marks the tests that they account for.
std::vector<Fault> compare_faults(const GpuPair& pair, std::vector<TestChange>& tests);

// The run declares the test, and has no result of it on that GPU.
bool was_left_out(const std::string& test, const Gpu& gpu, const Run& run);

}  // namespace cuconform
