#pragma once

#include <stdexcept>

namespace cuconform {

// The program's exit codes. Where several apply, 4 outranks 1, and 1 outranks 3.
enum class ExitCode {
  pass = 0,
  fail = 1,
  bad_input = 2,
  inconclusive = 3,
  cuda_cannot_start = 4,
  // Only between a supervisor and ctest: all of the entry's tests were unsupported.
  skipped = 77
};

// A file or option that cannot be used. The message names it and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cuconform
