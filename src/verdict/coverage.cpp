#include "verdict/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform {

std::vector<Problem> shortfalls_of(const Run& run) {
  std::vector<Problem> problems;
  const auto untested = [](const Gpu& gpu) { return gpu.verdict == Verdict::unsupported; };
  if (!run.finished) {
    problems.push_back(
        {.cause = "The run was interrupted, or is still going", .fix = "Run it again, to its end"});
  } else if (run.problems.empty() && std::ranges::all_of(run.gpus, untested)) {
    problems.push_back({.cause = "Nothing ran: no test was selected, or all were unsupported",
                        .fix = "Widen the filter; `cuconform list` shows the tests"});
  }
  const auto found =
      std::ranges::count_if(run.gpus, [](const Gpu& it) { return !it.uuid.empty(); });
  if (run.gpu_count && run.gpu_count->expected != found) {
    problems.push_back(
        {.cause = fmt::format("CUDA sees {} GPUs, but {}:{} expects {}", found, run.gpu_count->file,
                              run.gpu_count->line, run.gpu_count->expected),
         .fix = "Run `cuconform doctor`, which compares CUDA's list with the PCI bus"});
  }
  return problems;
}

}  // namespace cuconform
