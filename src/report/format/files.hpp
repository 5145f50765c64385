// Puts reports on disk. Everything here throws InputError.
#pragma once

#include <filesystem>
#include <string_view>

namespace cuconform {

inline constexpr const char* page_name = "report.html";
inline constexpr const char* junit_name = "junit.xml";

// Makes the directory of an --out option. It must not hold a run, whose own reports would be lost.
void prepare_report_directory(const std::filesystem::path& directory);

// They replace earlier ones. A sweep has no JUnit.
void write_reports(const std::filesystem::path& directory, std::string_view page,
                   std::string_view junit = {});

}  // namespace cuconform
