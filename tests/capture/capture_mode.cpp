#include <array>
#include <optional>

#include "fixtures/cuda/other_thread.hpp"
#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/capture/capturing.hpp"

namespace cuconform {
namespace {

using Allocation = Owner<void*, cudaFree>;

// Makes the unsafe call in `caller`, or here if that is null, while this thread captures in `mode`.
cudaError_t malloc_during_capture(cudaStreamCaptureMode mode, OtherThread* caller = nullptr) {
  // Freeing is unsafe too, so it waits until the capture is over.
  std::optional<Allocation> allocation;
  const auto allocate = [&] {
    void* memory = nullptr;
    const cudaError_t status = CUDA_CALL(cudaMalloc(&memory, 256));
    allocation.emplace(status == cudaSuccess ? memory : nullptr);
    cudaGetLastError();
    return status;
  };
  const Stream stream;
  const Capture capture(stream.get(), mode);
  launch(kernels::empty, stream.get());
  const cudaError_t status = caller != nullptr ? caller->run(allocate) : allocate();
  if (status == cudaSuccess) {
    EXPECT_EQ(nodes_of(capture.end().get()).size(), 1U);
  }
  return status;
}

cudaError_t refused_if(bool guarded) {
  return guarded ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaStreamCaptureMode exchange_mode(OtherThread& thread, cudaStreamCaptureMode mode) {
  thread.run([&] { CUDA_CHECK(cudaThreadExchangeStreamCaptureMode(&mode)); });
  return mode;
}

CONFORMANCE_TEST(
    CaptureMode, OwnThreadIsGuarded,
    .promise = "cudaMalloc is refused in a capturing thread, unless the capture is Relaxed",
    .source = "cudaThreadExchangeStreamCaptureMode") {
  for (const cudaStreamCaptureMode mode : capture_modes) {
    EXPECT_STATUS(malloc_during_capture(mode), refused_if(mode != cudaStreamCaptureModeRelaxed))
        << " in " << name_of(mode);
  }
}

CONFORMANCE_TEST(CaptureMode, GlobalGuardsOtherThreads,
                 .promise = "cudaMalloc is refused in other threads during a Global capture only",
                 .source = "cudaThreadExchangeStreamCaptureMode") {
  OtherThread other;
  for (const cudaStreamCaptureMode mode : capture_modes) {
    EXPECT_STATUS(malloc_during_capture(mode, &other),
                  refused_if(mode == cudaStreamCaptureModeGlobal))
        << " in " << name_of(mode);
  }
}

CONFORMANCE_TEST(CaptureMode, ExchangeLiftsTheGuard,
                 .promise =
                     "An exchange returns the thread's old mode, Global at first; ThreadLocal "
                     "ignores others' captures, and Relaxed all",
                 .source = "cudaThreadExchangeStreamCaptureMode") {
  // The modes end with this thread, so there is none to restore.
  OtherThread thread;
  cudaStreamCaptureMode previous = cudaStreamCaptureModeGlobal;
  for (const cudaStreamCaptureMode mode :
       {cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed,
        cudaStreamCaptureModeGlobal}) {
    SCOPED_TRACE(testing::Message() << "a thread in " << name_of(mode));
    EXPECT_EQ(exchange_mode(thread, mode), previous);
    previous = mode;
    EXPECT_STATUS(malloc_during_capture(cudaStreamCaptureModeGlobal, &thread),
                  refused_if(mode == cudaStreamCaptureModeGlobal))
        << " during another thread's capture";
    EXPECT_STATUS(thread.run([] { return malloc_during_capture(cudaStreamCaptureModeGlobal); }),
                  refused_if(mode != cudaStreamCaptureModeRelaxed))
        << " during its own capture";
  }
}

CONFORMANCE_TEST(CaptureMode, ThreadsCaptureApart,
                 .promise =
                     "ThreadLocal captures that are open at the same time each yield only their "
                     "own stream's work",
                 .source = "cudaStreamBeginCapture") {
  struct Capturer {
    StepLog log;
    OtherThread thread;
    Stream stream;
    std::optional<Graph> graph;
  };
  std::array<Capturer, 3> capturers;
  const auto in_each_thread = [&](const std::function<void(Capturer&)>& step) {
    for (Capturer& each : capturers) {
      each.thread.run([&] { step(each); });
    }
  };
  in_each_thread([](Capturer& each) {
    CUDA_CHECK(cudaStreamBeginCapture(each.stream.get(), cudaStreamCaptureModeThreadLocal));
  });
  for (const std::uint32_t step : {1, 2, 3}) {
    in_each_thread([&](Capturer& each) { each.log.enqueue(each.stream.get(), step); });
  }
  in_each_thread([](Capturer& each) {
    cudaGraph_t graph{};
    CUDA_CHECK(cudaStreamEndCapture(each.stream.get(), &graph));
    each.graph.emplace(graph);
  });

  for (const Capturer& each : capturers) {
    EXPECT_EQ(nodes_of(each.graph->get()).size(), 3U);
    EXPECT_EQ(each.log.value(), StepLog::untouched);
    GraphExec(*each.graph).run(each.stream);
    EXPECT_EQ(each.log.value(), StepLog::after({1, 2, 3}));
  }
}

CONFORMANCE_TEST(CaptureMode, EndsInItsOwnThread,
                 .promise = "Only the thread that began a capture can end it, unless it is Relaxed",
                 .source = "cudaStreamEndCapture") {
  const StepLog log;
  for (const cudaStreamCaptureMode mode : capture_modes) {
    SCOPED_TRACE(name_of(mode));
    const Stream stream;
    OtherThread beginner;
    beginner.run([&] { CUDA_CHECK(cudaStreamBeginCapture(stream.get(), mode)); });
    EXPECT_STATUS(try_end_capture(stream.get()).status, mode == cudaStreamCaptureModeRelaxed
                                                            ? cudaSuccess
                                                            : cudaErrorStreamCaptureWrongThread);
    // Whether a refused end leaves the capture open is not documented.
    if (capture_status(stream.get()) != cudaStreamCaptureStatusNone) {
      beginner.run([&] { try_end_capture(stream.get()); });
    }
    expect_usable(stream, log);
  }
}

}  // namespace
}  // namespace cuconform
