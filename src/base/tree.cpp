#include "base/tree.hpp"

namespace cuconform {

std::string_view version() { return CUCONFORM_VERSION; }

Tree Tree::of_this_program() {
  return {std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()};
}

}  // namespace cuconform
