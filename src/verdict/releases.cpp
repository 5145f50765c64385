#include "verdict/releases.hpp"

#include <algorithm>
#include <charconv>

namespace cuconform {
namespace {

bool is_after(Version version, const Version& end) {
  version.resize(std::min(version.size(), end.size()));
  return version > end;
}

}  // namespace

Version parse_version(std::string_view text) {
  Version numbers;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [next, error] = std::from_chars(at, end, numbers.emplace_back());
    if (error != std::errc() || numbers.back() < 0 || (next != end && *next != '.')) {
      return {};
    }
    if (next == end) {
      return numbers;
    }
    at = next;
  }
}

Listing::Release Releases::place_of(const Version& version) const {
  if (version < from || (!right_through.empty() && !is_after(version, right_through))) {
    return Listing::Release::earlier;
  }
  return is_after(version, through) || (!fixed_in.empty() && version >= fixed_in)
             ? Listing::Release::later
             : Listing::Release::affected;
}

bool Releases::empty() const {
  return is_after(from, through) ||
         (!right_through.empty() && !fixed_in.empty() && !is_after(fixed_in, right_through));
}

}  // namespace cuconform
