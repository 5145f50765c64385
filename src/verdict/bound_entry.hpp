// A bound as a threshold file has it.
#pragma once

#include <string>

#include "base/yaml.hpp"
#include "record/record.hpp"

namespace cuconform {

// Throws InputError.
Bound read_bound(const std::string& name, const YamlValue& entry, const std::string& file);

// As in "{max: 60, unit: us}".
std::string bound_text(const Bound& bound, const std::string& unit);

}  // namespace cuconform
