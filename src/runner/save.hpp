#pragma once

#include <filesystem>

#include "record/record.hpp"

namespace cuconform {

// Writes a judged run's reports, then its record. If a report cannot be written, that becomes a
// problem of the run. Whatever fails, nothing that is left in the directory says pass.
void save_with_reports(Run& run, const std::filesystem::path& directory);

}  // namespace cuconform
