// The parts of junit.xml that a run and a comparison share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/format/junit_xml.hpp"
#include "report/format/phrases.hpp"

namespace cuconform {

std::string lines_of(const Fields& fields);

// CI servers tell cases apart by class and name, so the class has the GPU in it.
std::string class_of(int gpu, std::string_view name);

// Its one case holds whatever is wrong outside the tests.
JunitSuite machine_suite(const Run& run, const std::vector<PlacedProblem>& problems);

JunitSuite gpu_suite(const auto& gpu) {
  return {gpu_label(gpu.index),
          {{"gpu", gpu.name}, {"uuid", gpu.uuid}, {"pci_address", gpu.pci_address}}};
}

}  // namespace cuconform
