#include "record/components.hpp"

#include <array>

namespace cuconform {

std::span<const LibraryName> tested_libraries() {
  static constexpr std::array libraries{CUCONFORM_LIBRARY_NAMES};
  return libraries;
}

}  // namespace cuconform
