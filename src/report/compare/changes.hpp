// The words for a comparison, which every format shares.
#pragma once

#include <string>
#include <vector>

#include "compare/compare.hpp"
#include "report/format/content.hpp"
#include "report/format/phrases.hpp"

namespace cuconform {

// Two judged runs and what `compare` made of them.
struct Compared {
  const Run& before;
  const Run& after;
  const Comparison& result;

  // What follows the verdict, as in "2 metrics got worse".
  std::string headline() const;

  // Which runs they are, and what the verdict leaves unsaid.
  Fields overview() const;

  // Those of all GPUs, each once.
  std::vector<Fault> faults() const;

  // The versions and hardware that differ.
  Fields changed_facts() const;

  std::vector<PlacedProblem> problems() const;
};

// Its identity, whether it vanished or is new, and which margins apply.
Fields gpu_fields(const GpuComparison& gpu);

// "regression", "inconclusive" or "no regression".
std::string change_word(Verdict verdict);

// The same, with "improved" and "in margin" for a metric that passed.
Cell change_cell(const MetricChange& metric);

// "pass -> fail".
std::string describe_change(const TestChange& test);

// Whether both runs have a figure for it, so that it has a size of change.
inline bool is_measured(const MetricChange& metric) { return metric.before && metric.after; }

// How the figure would move if it were worse by that much, as in "+34.0%", or "-50.0%" for a rate.
std::string percent(const MetricChange& metric, double worse_by);

// The same for its own change, with a star if that is relative to the CPU reference.
std::string percent(const MetricChange& metric);

inline constexpr const char* relative_note =
    "* Relative to a CPU reference loop, which takes the host's own speed out.";

// Red metrics whose figures do not explain their verdict, by reason.
Fields unexplained(const GpuComparison& gpu, std::size_t most_names);

}  // namespace cuconform
