// The nodes that a fleet is expected to have.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cuconform {

// Each name, and its number of GPUs if the list gives one.
using NodeList = std::map<std::string, std::optional<int>>;

// docs/fleet.md has the forms. Throws InputError.
NodeList read_node_list(const std::filesystem::path& file);

}  // namespace cuconform
