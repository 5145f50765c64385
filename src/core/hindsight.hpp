// Interference that a measurement cannot see by itself, but that shows beside another.
#pragma once

#include <optional>
#include <string>

#include "core/metrics.hpp"
#include "core/record.hpp"

namespace cuconform {

// It holds for every metric that the link limits. The pinned copies show other tenants far sooner
// than the samples of a shorter or a mixed workload do.
std::optional<Interference> shared_link_in(const Gpu& gpu);

// What a shared link means for this metric. A pageable copy is the host's work, but its bytes
// cross the link, and the host's memory, as those of a pinned one do.
std::optional<Interference> bearing_on(const Metric& metric, std::optional<Interference> link);

// Whether any sample of `now` is within the metric's least margin of the figure of `then`. Other
// tenants only slow a link, so one such sample shows that it can still do as much.
bool comes_near(const Metric& metric, const Measurement& then, const Measurement& now);

// If `now` ran on slower cores than `then` on the same machine, and is no worse than that explains.
std::optional<Interference> slower_cores(const Metric& metric, const Measurement& then,
                                         const Measurement& now);

// Of a call that is timed on quiet cores, a slower driver slows every sample, and a crowded host
// spares the fastest. Says so if they contradict a pass or a failure on the same machine.
std::optional<std::string> doubt_from_fastest(const Metric& metric, const Measurement& then,
                                              const Measurement& now, Verdict verdict);

}  // namespace cuconform
