#include "record/store.hpp"

#include <sstream>

#include "record/json.hpp"

namespace cuconform {
namespace fs = std::filesystem;

fs::path record_path(const fs::path& run) {
  std::error_code ignored;
  return fs::is_directory(run, ignored) ? run / "run.json" : run;
}

Run load_run(const fs::path& run) {
  const fs::path path = record_path(run);
  return from_json_text<Run>(read_file(path, max_record_bytes), path.string());
}

void save_run(const Run& run, const fs::path& directory, IfExists if_exists) {
  write_file(directory / "run.json", to_json_text(run), if_exists);
}

std::vector<Declaration> load_manifest(const Tree& tree) {
  std::vector<Declaration> manifest;
  std::istringstream lines(read_file(tree.manifest(), max_record_bytes));
  for (std::string line; std::getline(lines, line);) {
    manifest.push_back(from_json_text<Declaration>(line, tree.manifest().string()));
  }
  return manifest;
}

}  // namespace cuconform
