// A known issue as a threshold file has it. Everything here throws InputError.
#pragma once

#include <string>

#include "base/yaml.hpp"
#include "verdict/known_issue.hpp"

namespace cuconform {

KnownIssue read_known_issue(const YamlValue& entry, const std::string& file);

Version read_version(const YamlValue& value);

// `name` must be one of all_components(); `place` is blamed if not.
void require_component(const std::string& name, const YamlValue& place);

}  // namespace cuconform
