#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace cuconform {

// The whole of a regular file. Throws InputError if it cannot be read or exceeds `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

enum class IfExists { refuse, replace };

// The file appears whole or not at all. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content, IfExists if_exists);

// Appends in one write, so that a crash leaves whole lines. Throws InputError.
void append_file(const std::filesystem::path& path, std::string_view content);

}  // namespace cuconform
