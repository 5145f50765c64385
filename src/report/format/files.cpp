#include "report/format/files.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "record/store.hpp"

namespace cuconform {
namespace fs = std::filesystem;

void prepare_report_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) {
    throw InputError(
        fmt::format("{}: cannot make the directory: {}", directory.string(), error.message()));
  }
  if (fs::exists(record_path(directory), error)) {
    throw InputError(fmt::format(
        "{}: holds a run, whose own reports are not overwritten; name another directory",
        directory.string()));
  }
}

void write_reports(const fs::path& directory, std::string_view page, std::string_view junit) {
  write_file(directory / page_name, page, IfExists::replace);
  if (!junit.empty()) {
    write_file(directory / junit_name, junit, IfExists::replace);
  }
}

}  // namespace cuconform
