// What the test binaries declare about their tests.
#pragma once

#include <string>
#include <vector>

namespace cuconform {

enum class TestKind { conformance, perf, soak };

inline constexpr double usual_deadline_seconds = 30;

struct Declaration {
  // GoogleTest's full name: Suite.Test, or Suite.Test/case.
  std::string name;
  // The file under libexec/.
  std::string binary;
  std::string area;
  // The library that it tests. Empty for the driver and the runtime.
  std::string library;
  TestKind kind = TestKind::conformance;
  bool smoke = false;
  bool peers = false;
  // It runs many cases, each of which fails or passes on its own.
  bool sweep = false;
  double deadline_seconds = 0;
  std::string promise;
  std::string source;
  std::vector<std::string> metrics;
};

}  // namespace cuconform
