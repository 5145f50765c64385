#include "record/case_name.hpp"

#include <sstream>

#include "record/record.hpp"

namespace cuconform {

std::string case_name(const Terms& terms) {
  std::string text;
  for (const auto& [name, value] : terms) {
    text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  }
  return text;
}

Terms parse_case_name(std::string_view name) {
  Terms terms;
  std::istringstream words{std::string(name)};
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    const Term term{word.substr(0, equals),
                    equals == std::string::npos ? "" : word.substr(equals + 1)};
    Term* earlier = find_named(terms, term.name);
    (earlier != nullptr ? *earlier : terms.emplace_back()) = term;
  }
  return terms;
}

}  // namespace cuconform
