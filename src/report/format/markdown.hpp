// Markdown as GitHub and GitLab read it.
#pragma once

#include <string>
#include <string_view>

#include "report/format/content.hpp"

namespace cuconform {

// On one line, with nothing that Markdown or HTML would act on.
std::string markdown_text(std::string_view text);

// As code, if it is plain enough.
std::string markdown_name(const std::string& name);

std::string markdown_list(const Fields& fields);

// The first column holds names.
std::string markdown_table(const Table& table);

}  // namespace cuconform
