// The libraries beside the runtime that the suite tests. cmake/Libraries.cmake lists them.
#pragma once

#include <span>

namespace cuconform {

struct LibraryName {
  // Its key in a record and in a known issue.
  const char* name;
  // As NVIDIA writes it.
  const char* title;
};

std::span<const LibraryName> tested_libraries();

}  // namespace cuconform
