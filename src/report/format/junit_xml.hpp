// The JUnit format, as GitLab and Jenkins read it.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"
#include "report/format/content.hpp"

namespace cuconform {

struct JunitCase {
  std::string classname;
  std::string name;
  // Only `pass` passes: `fail` is a failure, `inconclusive` an error, and the others are skipped.
  Verdict verdict = Verdict::fail;
  std::string message;
  std::string details;
  Fields properties;
  double seconds = 0;
};

struct JunitSuite {
  std::string name;
  Fields properties;
  std::vector<JunitCase> cases;
};

// `run` gives the host and the time.
std::string junit_xml(const std::vector<JunitSuite>& suites, const Run& run);

}  // namespace cuconform
