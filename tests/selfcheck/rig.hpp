// Runs the suite on the first visible GPU, behind the faulty driver.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/tree.hpp"
#include "record/record.hpp"

namespace cuconform {

class Rig {
 public:
  // Its runs are kept under `out`, which must be new.
  Rig(Tree tree, const std::filesystem::path& out);

  // For the runs that follow. No fault is named "".
  void inject(const std::string& fault, int percent = 0) const;

  // Since inject().
  bool struck() const;

  // Through ctest, with the entries that match. `ctest_passed` is how ctest itself ended.
  Run run_entries(const std::string& name, const std::string& pattern, bool& ctest_passed) const;

  // One process of one performance test, as a run to compare. A run whose copies show a shared link
  // is taken again, while retakes last. The spread of its samples decides, never their level.
  Run measure(const std::string& name, const std::string& test);

  static constexpr int most_retakes = 60;
  int retakes() const { return retakes_; }

 private:
  Run measure_once(const std::string& test) const;

  Tree tree_;
  std::filesystem::path out_;
  Run node_;
  int retakes_ = 0;
};

// Each prints its table, and returns whether all is as it should be.
bool check_wrong_behaviour(const Rig& rig);
bool check_slowdowns(Rig& rig, const std::vector<std::string>& faults);

std::vector<std::string> slowdown_names();

}  // namespace cuconform
