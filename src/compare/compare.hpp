// What changed between two runs, judged on a baseline made from the first.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "compare/baseline.hpp"
#include "record/record.hpp"

namespace cuconform {

struct FactChange {
  std::string name;
  std::string before;
  std::string after;
};

// In both kinds of change, `verdict` is on the change itself: fail is a regression, and
// inconclusive one that can be neither shown nor ruled out.

// A test whose own result differs, or that fails in both runs.
struct TestChange {
  std::string name;
  // Nothing if that run lacks it.
  std::optional<Verdict> before;
  std::optional<Verdict> after;
  Verdict verdict = Verdict::pass;
  std::string reason;
  // The comparison's faults say all that there is to say of it.
  bool told_by_faults = false;
};

struct MetricChange {
  std::string name;
  std::string unit;
  std::optional<double> before;
  std::optional<double> after;
  // Whether the next two are of the figures relative to the CPU reference.
  bool relative = false;
  // How much worse it is, as a share; negative if it is better. A rate that halves is worse by 1.
  double worse_by = 0;
  // How much worse it may be.
  double margin = 0;
  Verdict verdict = Verdict::pass;
  std::string reason;

  bool improved() const { return (1 + worse_by) * (1 + margin) < 1; }
};

struct GpuComparison {
  // As in the earlier run, or in the later one for a GPU that is new.
  int index = 0;
  std::string name;
  std::string uuid;
  std::string pci_address;
  // Among the later run's GPUs, if both runs have it.
  std::size_t later_place = 0;
  bool vanished = false;
  bool added = false;
  // An envelope's margins if the GPU or the CPU is another one.
  Fit fit = Fit::baseline;
  std::vector<FactChange> facts;
  // The later run's, such as a GPU on which CUDA no longer starts.
  std::vector<Problem> problems;
  // With their state against the earlier run: new, still present, fixed, or not tried though it
  // was right before.
  std::vector<Fault> faults;
  // The worst first.
  std::vector<TestChange> tests;
  // Every bounded metric of the earlier run, and those that it left out: the red ones first, then
  // by size of change.
  std::vector<MetricChange> metrics;
  Verdict verdict = Verdict::pass;
};

struct Comparison {
  std::vector<FactChange> facts;
  // The later run's.
  std::vector<Problem> problems;
  std::vector<GpuComparison> gpus;
  Verdict verdict = Verdict::pass;
  ExitCode exit_code = ExitCode::pass;
};

// Throws InputError, naming `before_name`, if `before` was interrupted or nothing ran in it.
Comparison compare(const Run& before, const Run& after, const std::string& before_name);

}  // namespace cuconform
