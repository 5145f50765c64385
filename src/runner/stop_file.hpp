// Where a test binary said that it was. record/journal.hpp has the form of the file.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "record/record.hpp"

namespace cuconform {

struct Whereabouts {
  Stop stop;
  // If it was in a sweep's case: how many came before it, and its name.
  std::optional<int> case_index;
  std::string case_name;
};

// Has each thread of a hung process write to the file, and waits a moment for that.
void ask_where(pid_t process, const std::filesystem::path& file);

// After a crash the thread is the one that crashed. After a hang it is one that is in a call:
// another rather than the main one, which will be waiting for it.
Whereabouts read_stop_file(const std::filesystem::path& file, pid_t process, bool hung);

}  // namespace cuconform
