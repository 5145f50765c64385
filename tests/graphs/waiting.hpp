#pragma once

#include <gtest/gtest.h>

#include "fixtures/cuda/ordering.hpp"
#include "fixtures/cuda/owners.hpp"
#include "fixtures/harness/listener.hpp"

namespace cuconform {

// Waits for work that a faulty driver would never finish. Destroying the stream then hangs until
// the supervisor steps in, but by that time the failure has named the case.
inline testing::AssertionResult drains(const Stream& stream) {
  if (comes_true([&] { return is_done(CUDA_CALL(cudaStreamQuery(stream.get()))); })) {
    return testing::AssertionSuccess();
  }
  name_next_failure(symptom::timeout);
  return testing::AssertionFailure() << "the stream's work never finished";
}

}  // namespace cuconform
