// The one judge, for tests, the summary, `report`, `compare` and `fleet`. It reads only the record.
#pragma once

#include "record/record.hpp"

namespace cuconform {

// Sets the verdict and the reason, and makes the attempt that decides `measured`.
void judge(MetricResult& metric);

// Without its metrics.
Verdict own_verdict(const TestResult& test);

// Its metrics and tests, then the GPU: `unsupported` if nothing ran on it, else pass, inconclusive
// or fail.
void judge(Gpu& gpu, bool strict);

// Its GPUs, then the run: pass, inconclusive or fail.
void judge(Run& run);

// Why a measurement with a finite value breaks the bound; empty if it does not.
std::string breach_of(const Bound& bound, const Measurement& measurement, const std::string& unit);

}  // namespace cuconform
