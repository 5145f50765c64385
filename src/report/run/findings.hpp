// Why a judged run is red, and what to do about it.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"
#include "report/format/content.hpp"
#include "report/format/phrases.hpp"
#include "report/format/shell.hpp"

namespace cuconform {

// A test that failed by itself, or a metric out of bounds, on one GPU.
struct Finding {
  Verdict verdict = Verdict::fail;
  bool is_metric = false;
  std::string name;
  int gpu = 0;
  // What went wrong, in a line.
  std::string brief;
  // What it shares with findings that may have the same cause, as in "with SIGSEGV".
  std::string kinship;
  // The likely ones, if the record shows any.
  std::string causes;
  Fields fields;
  ShellCommand rerun;

  // "Suite.Test on GPU 0".
  std::string title() const;
};

// Its message; for a sweep, those of the first cases that make it red. Empty if it did not fail.
std::string describe_failure(const TestResult& test);

// These two describe any result, red or not.
Finding finding_of(const Run& run, const Gpu& gpu, const TestResult& test);
Finding finding_of(const Run& run, const Gpu& gpu, const MetricResult& metric);

struct Findings {
  explicit Findings(const Run& run);

  std::vector<PlacedProblem> problems;
  // Kin are in one group. Failures come before what is inconclusive, and tests before metrics.
  std::vector<std::vector<Finding>> groups;
  // What follows the verdict, as in "1 test and 2 metrics failed".
  std::string headline;
  // Empty if the run is green.
  std::string next_step;
};

}  // namespace cuconform
