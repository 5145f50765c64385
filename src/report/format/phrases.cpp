#include "report/format/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "metrics/estimate.hpp"
#include "record/components.hpp"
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

std::string describe_versions(const Machine& machine) {
  std::vector<std::string> parts;
  for (const auto& [name, title] : all_components()) {
    parts.push_back(prefixed(fmt::format("{} ", title), version_of(machine, name)));
  }
  const std::string module = other_kernel_module(machine);
  std::string& driver = parts.front();
  driver = fmt::format("{}{}{}", driver.empty() ? "driver unknown" : driver,
                       prefixed(" for CUDA ", machine.driver_cuda),
                       module.empty() ? "" : fmt::format(" (kernel module {})", module));
  return joined(parts);
}

Fields version_fields(const Machine& machine) {
  Fields fields;
  for (const LibraryName& component : all_components()) {
    fields.push_back({component.name, version_of(machine, component.name)});
  }
  fields.push_back({"kernel_module", machine.driver});
  return fields;
}

}  // namespace cuconform
