// The folders depend on each other only as docs/architecture.md says.
#include <gmock/gmock.h>

#include <fstream>
#include <iterator>
#include <regex>
#include <set>
#include <sstream>

#include "tests/host/support/scratch.hpp"

namespace cuconform {
namespace {

namespace fs = std::filesystem;

// As paths from the repository's root.
std::vector<fs::path> includes_of(const fs::path& file) {
  static const std::regex directive("#include \"(.*)\"");
  std::vector<fs::path> headers;
  std::ifstream lines(file);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#') && std::regex_search(line, match, directive)) {
      const fs::path header = match.str(1);
      headers.push_back(fs::exists(source_directory / header) ? header : "src" / header);
    }
  }
  return headers;
}

TEST(Layers, IncludeOnlyWhatTheyLink) {
  std::ifstream layers(build_directory / "layers.txt");
  int checked = 0;
  for (std::string line; std::getline(layers, line);) {
    std::istringstream words(line);
    const std::vector<std::string> folders{std::istream_iterator<std::string>(words), {}};
    for (const fs::path& file : fs::directory_iterator(source_directory / folders.at(0))) {
      for (const fs::path& header : includes_of(file)) {
        EXPECT_THAT(folders, testing::Contains(header.parent_path().string()))
            << file << " includes " << header;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 100);
}

TEST(Layers, ReportsNeverReachTheJudge) {
  for (const fs::path& file : fs::recursive_directory_iterator(source_directory / "src/report")) {
    std::set<fs::path> seen;
    for (std::vector<fs::path> open = includes_of(file); !open.empty();) {
      const fs::path header = open.back();
      open.pop_back();
      EXPECT_NE(header, "src/verdict/judge.hpp") << file;
      if (seen.insert(header).second) {
        std::ranges::move(includes_of(source_directory / header), std::back_inserter(open));
      }
    }
  }
}

}  // namespace
}  // namespace cuconform
