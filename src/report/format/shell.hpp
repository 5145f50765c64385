// Commands that people copy into a shell.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuconform {

// One word that the shell reads back as `text`.
std::string shell_quote(std::string_view text);

struct ShellCommand {
  std::vector<std::pair<std::string, std::string>> environment;
  std::vector<std::string> arguments;

  // Indented, and continued with backslashes to fit the screen. Empty if there are no arguments.
  std::string text(std::size_t indent = 0) const;
};

}  // namespace cuconform
