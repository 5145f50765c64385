#pragma once

#include <string_view>
#include <vector>

#include "record/record.hpp"

namespace cuconform {

using Version = std::vector<int>;

// The numbers of a dotted version; none if it is not one.
Version parse_version(std::string_view text);

// The releases that have a fault. An empty end is open, and a short one stands for all that start
// with it: 580 takes in 580.178.04.
struct Releases {
  // These two have it.
  Version from;
  Version through;
  // These two do not.
  Version right_through;
  Version fixed_in;

  Listing::Release place_of(const Version& version) const;

  // Its ends contradict each other.
  bool empty() const;
};

}  // namespace cuconform
