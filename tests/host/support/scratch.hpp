// A temporary directory, and the programs under test.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace cuconform {

inline const std::filesystem::path source_directory = CUCONFORM_SOURCE_DIR;
inline const std::filesystem::path build_directory = CUCONFORM_BUILD_DIR;

// Its path has a space in it, as a user's may.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Makes the directories too, and returns the file's path.
  std::filesystem::path write(const std::filesystem::path& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

// Runs the build's bin/cuconform.
Ending run_cuconform(std::vector<std::string> arguments,
                     const std::map<std::string, std::string>& environment = {});

}  // namespace cuconform
