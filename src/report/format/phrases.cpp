#include "report/format/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "metrics/estimate.hpp"
#include "report/format/text.hpp"

namespace cuconform {

std::string capitals(Verdict verdict) {
  std::string word(to_string(verdict));
  std::ranges::transform(word, word.begin(),
                         [](char symbol) { return static_cast<char>(std::toupper(symbol)); });
  return word;
}

std::string place(const std::string& file, int line) {
  return line > 0 ? fmt::format("{}:{}", file, line) : file;
}

std::string short_place(const Bound& bound) {
  return place(std::filesystem::path(bound.file).filename(), bound.line);
}

std::string tests_and_metrics(std::size_t tests, std::size_t metrics) {
  return joined(
      {tests == 0 ? "" : counted(tests, "test"), metrics == 0 ? "" : counted(metrics, "metric")},
      " and ");
}

std::string exact(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{}", *value) : "";
}

std::string shown(std::optional<double> value, const std::string& unit) {
  return value ? figure(*value, unit) : "-";
}

std::string describe_gpu(const std::string& name, const std::string& pci_address,
                         const std::string& uuid) {
  return joined({name, pci_address, uuid});
}

Fields problem_fields(const Problem& problem) {
  return {
      {"Error", problem.error}, {"Evidence", joined(problem.evidence, "\n")}, {"Fix", problem.fix}};
}

std::string gpu_label(int index) { return fmt::format("GPU {}", index); }

void add_problems(std::vector<PlacedProblem>& all, const std::vector<Problem>& problems,
                  const std::string& where) {
  for (const Problem& problem : problems) {
    const auto same = std::ranges::find(all, problem.cause,
                                        [](const PlacedProblem& it) { return it.problem.cause; });
    if (same == all.end()) {
      all.push_back({problem, where});
    } else if (!same->where.empty()) {
      same->where = joined({same->where, where});
    }
  }
}

}  // namespace cuconform
