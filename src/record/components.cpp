#include "record/components.hpp"

#include <array>
#include <regex>

namespace cuconform {

std::span<const LibraryName> tested_libraries() {
  static constexpr std::array libraries{CUCONFORM_LIBRARY_NAMES};
  return libraries;
}

std::vector<LibraryName> all_components() {
  std::vector<LibraryName> all{{"driver", "driver"}, {"runtime", "runtime"}};
  all.insert(all.end(), tested_libraries().begin(), tested_libraries().end());
  return all;
}

std::string version_of(const Machine& machine, const std::string& component) {
  if (component == "driver") {
    return fact_in(machine.components, "libcuda", machine.driver.c_str());
  }
  return fact_in(machine.components, component,
                 component == "runtime" ? machine.runtime.c_str() : "");
}

std::string other_kernel_module(const Machine& machine) {
  return machine.driver == version_of(machine, "driver") ? "" : machine.driver;
}

std::string release_of_libcuda(const std::string& file) {
  static const std::regex name(R"(libcuda\.so\.(\d{3,9}(\.\d{1,9}){1,3})$)");
  std::smatch match;
  return std::regex_search(file, match, name) ? match.str(1) : "";
}

void complete_components(Machine& machine) {
  machine.components.emplace("libcuda", release_of_libcuda(fact_in(machine.facts, "libcuda")));
  std::erase_if(machine.components, [](const auto& it) { return it.second.empty(); });
}

}  // namespace cuconform
