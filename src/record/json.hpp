// The JSON forms of the record and its parts. Every reader throws InputError, naming `origin`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/journal.hpp"
#include "record/record.hpp"

namespace cuconform {

// T is Run, Gpu, Declaration, JournalLine or std::vector<Outcome>. The text is one line.
template <typename T>
std::string to_json_text(const T& value);

template <typename T>
T from_json_text(std::string_view text, std::string_view origin);

}  // namespace cuconform
