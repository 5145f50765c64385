#include "fleet/node_list.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"

namespace cuconform {
namespace {

constexpr std::size_t max_list_bytes = std::size_t{1} << 20;

std::vector<std::string> words_of(const std::string& line) {
  std::string text = line.substr(0, line.find('#'));
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

// As kubectl and sinfo head their columns.
bool heads_names(const std::string& word) {
  return std::ranges::any_of(std::initializer_list{"NAME", "NODELIST", "HOSTNAMES"},
                             [&](const char* it) { return ::strcasecmp(it, word.c_str()) == 0; });
}

bool is_count(const std::string& word) {
  return word.size() <= 3 && word.find_first_not_of("0123456789") == std::string::npos;
}

bool is_name(const std::string& word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char it) {
    return std::isalnum(it) != 0 || it == '-' || it == '_' || it == '.';
  });
}

}  // namespace

NodeList read_node_list(const std::filesystem::path& file) {
  std::string text = read_file(file, max_list_bytes);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  text.erase(0, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  NodeList list;
  bool is_table = false;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    const auto refuse = [&](std::string_view cause) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, cause));
    };
    std::vector<std::string> words = words_of(line);
    if (words.empty()) {
      continue;
    }
    if (list.empty() && heads_names(words.front())) {
      is_table = words.size() > 1;
      continue;
    }
    if (list.empty() && words.front() == "PARTITION") {
      refuse("this lists partitions; `sinfo -N` lists nodes");
    }
    std::optional<int> gpus;
    if (is_table) {
      words.resize(1);
    } else if (words.size() == 2 && is_count(words[1]) && !is_count(words[0])) {
      gpus = std::stoi(words[1]);
      words.pop_back();
    }
    for (std::string& name : words) {
      constexpr std::string_view kubectl_kind = "node/";
      name.erase(0, name.starts_with(kubectl_kind) ? kubectl_kind.size() : 0);
      if (!is_name(name)) {
        refuse(
            "expected plain names of nodes, in UTF-8; `scontrol show hostnames` expands a range");
      }
      std::optional<int>& listed = list[name];
      if (listed && gpus && listed != gpus) {
        refuse(fmt::format("{:.120} is listed before with another number of GPUs", name));
      }
      listed = gpus ? gpus : listed;
    }
  }
  if (list.empty()) {
    throw InputError(fmt::format("{}: names no node", file.string()));
  }
  return list;
}

}  // namespace cuconform
