// A host can have spells in which its calls to the GPU take much longer, while its cores read as
// quiet. A series that lies within such a spell looks like a regression; only one that spans its
// edge gives it away.
#pragma once

#include <optional>
#include <string>

#include "metrics/catalogue.hpp"
#include "record/record.hpp"

namespace cuconform {

class Drift {
 public:
  // The most that any series of a call with a fine margin moved in its course.
  explicit Drift(const Gpu& gpu);

  // Of the later run: if `now` may be beyond its margin only for lying in a slow spell.
  std::optional<Interference> explains(const Metric& metric, const Measurement& then,
                                       const Measurement& now) const;

  // Of the earlier run: if `now` may be within a fine margin only because `then` lay in one.
  std::optional<Interference> may_hide(const Metric& metric, const Measurement& then,
                                       const Measurement& now) const;

 private:
  bool affects(const Metric& metric) const;
  Interference evidence() const;

  std::string witness_;
  // The slowest stretch over the fastest.
  double factor_ = 1;
};

}  // namespace cuconform
