// One process of a test binary, followed through its journal.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "record/journal.hpp"
#include "record/manifest.hpp"

namespace cuconform {

struct Launch {
  std::filesystem::path binary;
  std::vector<Declaration> tests;
  std::string visible_devices;
  // Its journal and its log are this with an extension.
  std::filesystem::path stem;
  // Whether its output goes to this process's too.
  bool echo = true;
};

// At least one outcome. The tests that lack one were not reached, and need another process.
std::vector<Outcome> run_tests(const Launch& launch);

Outcome failed_outcome(const std::string& test, std::string_view symptom, std::string message);

}  // namespace cuconform
