#include "record/status.hpp"

#include <algorithm>

namespace cuconform {
namespace {

bool has_problem(const Run& run, Problem::Kind kind) {
  const auto among = [&](const std::vector<Problem>& problems) {
    return std::ranges::count(problems, kind, &Problem::kind) > 0;
  };
  return among(run.problems) || std::ranges::any_of(run.gpus, among, &Gpu::problems);
}

}  // namespace

std::vector<Problem> problems_of(const Run& run) {
  std::vector<Problem> problems = run.problems;
  problems.insert(problems.end(), run.shortfalls.begin(), run.shortfalls.end());
  return problems;
}

bool can_start(const Gpu& gpu) {
  return std::ranges::count(gpu.problems, Problem::Kind::cuda_cannot_start, &Problem::kind) == 0;
}

ExitCode exit_code(Verdict verdict) {
  if (!is_red(verdict)) {
    return ExitCode::pass;
  }
  return verdict == Verdict::inconclusive ? ExitCode::inconclusive : ExitCode::fail;
}

ExitCode exit_code(const Run& run) {
  if (has_problem(run, Problem::Kind::bad_input)) {
    return ExitCode::bad_input;
  }
  return has_problem(run, Problem::Kind::cuda_cannot_start) ? ExitCode::cuda_cannot_start
                                                            : exit_code(run.verdict);
}

}  // namespace cuconform
