// The layers of threshold files. A later one overrides an earlier one, metric by metric.
#pragma once

#include <filesystem>
#include <vector>

#include "base/tree.hpp"
#include "record/record.hpp"
#include "verdict/threshold_file.hpp"

namespace cuconform {

ThresholdFile shipped_known_issues(const Tree& tree);

class Thresholds {
 public:
  // The generic envelope, the known issues and the model files, then the user's.
  static Thresholds load(const Tree& tree, const std::vector<std::filesystem::path>& user_files);

  // The user's alone, to go over the bounds that a record already has.
  static Thresholds load(const std::vector<std::filesystem::path>& user_files);

  // Gives each metric its bound and each test its known issue, and lists the files that apply.
  void apply(Gpu& gpu, const Machine& machine) const;

  // To every GPU. Throws InputError if a user's file names a model or a test that the run lacks.
  void apply(Run& run) const;

  // Those that hold for that model of GPU. One replaces an earlier one of its id.
  std::vector<KnownIssue> known_issues(const std::string& model) const;

 private:
  std::vector<ThresholdFile> files_;
  std::size_t shipped_ = 0;
};

}  // namespace cuconform
