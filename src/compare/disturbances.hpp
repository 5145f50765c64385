// Interference that a measurement cannot see by itself, but that shows beside another.
#pragma once

#include <optional>
#include <string>

#include "metrics/catalogue.hpp"
#include "record/record.hpp"

namespace cuconform {

// It holds for every metric that the link limits. The pinned copies show other tenants far sooner
// than the samples of a shorter or a mixed workload do.
std::optional<Interference> shared_link_in(const Gpu& gpu);

// If `now` lost no more than a busy host takes from a steady link, and its run shows such a host.
// Only copies in both directions at once scatter then.
std::optional<Interference> busy_host_of_link(const Metric& metric, const Measurement& then,
                                              const Measurement& now, const Gpu& later);

// Whether any sample of `now` is within the metric's least margin of the figure of `then`. Other
// tenants only slow a link, so one such sample shows that it can still do as much.
bool comes_near(const Metric& metric, const Measurement& then, const Measurement& now);

// If `now` ran on slower cores than `then` on the same machine, and is no worse than that explains.
// Not for calls on quiet cores, whose search has left those out.
std::optional<Interference> slower_cores(const Metric& metric, const Measurement& then,
                                         const Measurement& now);

// Why the failure of a call that is timed on quiet cores of one machine may not stand, if so.
std::optional<std::string> doubt_about_slower_call(const Metric& metric, const Measurement& then,
                                                   const Measurement& now);

// If a ratio failed although the time in its numerator hardly grew.
std::optional<std::string> doubt_about_worse_ratio(const Metric& metric, const Gpu& earlier,
                                                   const Gpu& later);

}  // namespace cuconform
