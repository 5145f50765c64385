#include "tests/host/support/scratch.hpp"

#include <cstdlib>
#include <stdexcept>

#include "record/store.hpp"

namespace cuconform {
namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "cuconform test.XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot make " + name);
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, const std::string& content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  write_file(file, content, IfExists::replace);
  return file;
}

std::string contents_of(const fs::path& file) { return read_file(file, max_record_bytes); }

Ending run_cuconform(std::vector<std::string> arguments,
                     const std::map<std::string, std::string>& environment) {
  arguments.insert(arguments.begin(), build_directory / "bin/cuconform");
  return run_process({arguments, environment}, 120);
}

}  // namespace cuconform
