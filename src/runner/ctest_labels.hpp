#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuconform {

// Whether ctest's arguments select this label by its name, or by a preset of that name.
bool asks_for_label(const std::vector<std::string>& arguments, std::string_view label);

}  // namespace cuconform
