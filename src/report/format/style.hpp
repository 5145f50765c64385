#pragma once

#include <string_view>

namespace cuconform {

// The style sheet of every page.
std::string_view page_style();

}  // namespace cuconform
