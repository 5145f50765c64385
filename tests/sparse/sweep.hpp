// Runs many cases in one test. Each that fails is one failure of one line, with all its choices.
#pragma once

#include <string>
#include <vector>

#include "fixtures/gtest/gpu_test.hpp"
#include "fixtures/sparse/agreement.hpp"
#include "fixtures/sparse/model/catalogue.hpp"
#include "fixtures/sparse/rig.hpp"

namespace cuconform::sparse {

// A sweep waits for the GPU thousands of times, and each wait is long if another process uses it.
inline constexpr double sweep_deadline_seconds = 120;

// The library's version or the GPU's, if too old for the space.
Lack lack_of(const Space& space);

// The library's version, if its known faults take in every case. Those have tests of their own.
Lack lack_of_sound_cases(const Space& space);

class Sweep {
 public:
  Sweep();

  // Documented on this platform, and left to the sweeps.
  bool admits(const Case& each) const;

  // A case that it admits, and any case.
  void run(const Space& space, const Point& point);
  void run(const Space& space, const Point& point, Ways ways);

  // Once the context is lost, no later case can tell anything.
  bool can_go_on() const { return !context_lost_; }
  int failures() const { return failures_; }

 private:
  Platform platform_ = current_platform();
  Rig rig_;
  int failures_ = 0;
  bool context_lost_ = false;
};

// Covers each space that the platform has. Fails if that leaves nothing to run.
void expect_agreement(const std::vector<Space>& spaces, Coverage coverage = Coverage::each_pair);

// The spaces of these names, each cut down to `choices`.
std::vector<Space> spaces_named(const std::vector<const char*>& names, const char* choices = "");

}  // namespace cuconform::sparse
