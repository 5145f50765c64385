#include "runner/ctest_labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace cuconform {

bool asks_for_label(const std::vector<std::string>& arguments, std::string_view label) {
  return std::regex_search(
      fmt::format(" {}", fmt::join(arguments, " ")),
      std::regex(fmt::format(" (-L|--label-regex|--preset)[ =]?[^ ]*{}", label)));
}

}  // namespace cuconform
