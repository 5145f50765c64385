#include <array>

#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/capture/capturing.hpp"
#include "tests/capture/conditional_body.hpp"

namespace cuconform {
namespace {

struct StreamCall {
  const char* name;
  cudaError_t (*make)(cudaStream_t);
};

constexpr std::array<StreamCall, 3> synchronising_calls{
    {{"cudaDeviceSynchronize", [](cudaStream_t) { return CUDA_CALL(cudaDeviceSynchronize()); }},
     {"cudaStreamSynchronize", cudaStreamSynchronize},
     {"cudaStreamQuery", cudaStreamQuery}}};

CONFORMANCE_TEST(
    CaptureErrors, SyncIsRefused,
    .promise = "A capturing stream cannot be queried or synchronised, nor can its device",
    .source = "Programming Guide: Prohibited and Unhandled Operations") {
  const Stream stream;
  for (const StreamCall& call : synchronising_calls) {
    for (const cudaStreamCaptureMode mode : capture_modes) {
      SCOPED_TRACE(testing::Message() << call.name << " in " << name_of(mode));
      EXPECT_STATUS(call.make(stream.get()), cudaSuccess);
      const Capture capture(stream.get(), mode);
      launch(kernels::empty, stream.get());
      EXPECT_STATUS(call.make(stream.get()), cudaErrorStreamCaptureUnsupported);
    }
  }
}

CONFORMANCE_TEST(CaptureErrors, CapturedEventIsRefused,
                 .promise =
                     "An event that was last recorded in a capture cannot be queried or "
                     "synchronised, in any mode",
                 .source =
                     "Programming Guide: Prohibited and Unhandled Operations; "
                     "cudaThreadExchangeStreamCaptureMode") {
  const Stream stream;
  for (const auto call : {cudaEventQuery, cudaEventSynchronize}) {
    for (const cudaStreamCaptureMode mode : capture_modes) {
      SCOPED_TRACE(testing::Message() << (call == cudaEventQuery ? "query" : "synchronise")
                                      << " in " << name_of(mode));
      const Event event;
      EXPECT_STATUS(call(event.get()), cudaSuccess);
      const Capture capture(stream.get(), mode);
      launch(kernels::empty, stream.get());
      CUDA_CHECK(cudaEventRecord(event.get(), stream.get()));
      const cudaError_t status = call(event.get());
      // A mode that guards the thread may refuse the call before it looks at the event.
      const bool guarded =
          mode != cudaStreamCaptureModeRelaxed && status == cudaErrorStreamCaptureUnsupported;
      EXPECT_STATUS(status, guarded ? cudaErrorStreamCaptureUnsupported : cudaErrorCapturedEvent);
    }
  }
}

CONFORMANCE_TEST(CaptureErrors, CallbackIsRefused,
                 .promise = "A stream callback cannot be added to a capturing stream",
                 .source = "cudaStreamAddCallback") {
  StepLog log;
  const Stream stream;
  const auto take_step = [](cudaStream_t, cudaError_t, void* data) {
    static_cast<StepLog*>(data)->take(1);
  };
  {
    const Capture capture(stream.get());
    EXPECT_STATUS(cudaStreamAddCallback(stream.get(), take_step, &log, 0),
                  cudaErrorStreamCaptureUnsupported);
  }
  EXPECT_STATUS(cudaStreamAddCallback(stream.get(), take_step, &log, 0), cudaSuccess);
  stream.synchronize();
  EXPECT_EQ(log.value(), StepLog::after({1}));
}

CONFORMANCE_TEST(CaptureErrors, LegacyUseIsRefused,
                 .promise =
                     "The legacy stream takes no work while a blocking stream captures, but does "
                     "while a non-blocking one does",
                 .source = "Programming Guide: Prohibited and Unhandled Operations") {
  const StepLog log;
  const Stream blocking{unsigned{cudaStreamDefault}};
  const Stream non_blocking(cudaStreamNonBlocking);
  const auto legacy_step = [&](std::uint32_t step) {
    return KernelCall(kernels::fold, {}, log.data(), step).enqueue(cudaStreamLegacy);
  };
  for (const cudaStreamCaptureMode mode : capture_modes) {
    SCOPED_TRACE(name_of(mode));
    log.reset();
    {
      const Capture capture(blocking.get(), mode);
      EXPECT_STATUS(legacy_step(1), cudaErrorStreamCaptureImplicit);
    }
    const Capture capture(non_blocking.get(), mode);
    EXPECT_STATUS(legacy_step(2), cudaSuccess);
    EXPECT_TRUE(nodes_of(capture.end().get()).empty());
    CUDA_CHECK(cudaStreamSynchronize(cudaStreamLegacy));
    EXPECT_EQ(log.value(), StepLog::after({2}));
  }
}

CONFORMANCE_TEST(CaptureErrors, LegacyProbeIsHarmless,
                 .promise =
                     "Asking for the legacy stream's status while a blocking stream captures is an "
                     "error that spares the capture",
                 .source = "cudaStreamIsCapturing") {
  const StepLog log;
  const Stream blocking{unsigned{cudaStreamDefault}};
  cudaStreamCaptureStatus status{};
  EXPECT_STATUS(cudaStreamIsCapturing(cudaStreamLegacy, &status), cudaSuccess);
  const Capture capture(blocking.get());
  log.enqueue(blocking.get(), 1);
  EXPECT_STATUS(cudaStreamIsCapturing(cudaStreamLegacy, &status), cudaErrorStreamCaptureImplicit);
  EXPECT_EQ(capture_status(blocking.get()), cudaStreamCaptureStatusActive);
  log.enqueue(blocking.get(), 2);
  GraphExec(capture.end()).run(blocking);
  EXPECT_EQ(log.value(), StepLog::after({1, 2}));
}

CONFORMANCE_TEST(CaptureErrors, InvalidUntilEnded,
                 .promise =
                     "A spoiled capture says so, refuses more work, and ends with an error and no "
                     "graph; its stream is then usable",
                 .source = "Programming Guide: Invalidation; cudaStreamEndCapture") {
  const StepLog log;
  const Graph not_null;
  const Stream stream;
  for (const cudaStreamCaptureMode mode : capture_modes) {
    SCOPED_TRACE(name_of(mode));
    log.reset();
    const Capture capture(stream.get(), mode);
    log.enqueue(stream.get(), 1);
    EXPECT_FAILS(cudaStreamSynchronize(stream.get()));
    EXPECT_EQ(capture_status(stream.get()), cudaStreamCaptureStatusInvalidated);
    EXPECT_STATUS(KernelCall(kernels::fold, {}, log.data(), 2).enqueue(stream.get()),
                  cudaErrorStreamCaptureInvalidated);

    cudaGraph_t graph = not_null.get();
    EXPECT_STATUS(cudaStreamEndCapture(stream.get(), &graph), cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(graph, nullptr);
    stream.synchronize();
    EXPECT_EQ(log.value(), StepLog::untouched);
    expect_usable(stream, log);
  }
}

#if CUCONFORM_TOOLKIT_HAS(12, 4)
enum class EndFirst { body, parent };

void spoil_body_and_end(const StreamCall& call, cudaStreamCaptureMode mode, EndFirst first) {
  const StepLog log;
  const Stream parent;
  const Stream body;
  CUDA_CHECK(cudaStreamBeginCapture(parent.get(), mode));
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(body.get(), capture_if_node(parent.get(), true), nullptr,
                                           nullptr, 0, mode));
  log.enqueue(body.get(), 1);
  EXPECT_FAILS(call.make(body.get()));

  // Only the body is sure to be spoiled. No graph is destroyed, as the parent's may have lost it.
  cudaGraph_t graph{};
  if (first == EndFirst::parent) {
    CUDA_CALL(cudaStreamEndCapture(parent.get(), &graph));
  }
  EXPECT_FAILS(cudaStreamEndCapture(body.get(), &graph));
  if (first == EndFirst::body) {
    CUDA_CALL(cudaStreamEndCapture(parent.get(), &graph));
    cudaGetLastError();
  }
  expect_usable(parent, log);
  expect_usable(body, log);
}

// A driver that frees a spoiled body under its parent does so whatever spoiled it.
void sweep_spoiled_bodies(EndFirst first) {
  for (const StreamCall& call : synchronising_calls) {
    for (const cudaStreamCaptureMode mode :
         {cudaStreamCaptureModeRelaxed, cudaStreamCaptureModeThreadLocal,
          cudaStreamCaptureModeGlobal}) {
      SCOPED_TRACE(testing::Message() << call.name << " in " << name_of(mode));
      spoil_body_and_end(call, mode, first);
    }
  }
}
#endif

CONFORMANCE_TEST(CaptureErrors, SpoiledBodyReturns,
                 .promise =
                     "After a conditional body's capture is spoiled, ending it fails, and then "
                     "ending its parent's returns",
                 .source = "Programming Guide: Invalidation") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  sweep_spoiled_bodies(EndFirst::body);
#endif
}

CONFORMANCE_TEST(CaptureErrors, SpoiledBodyReturnsAfterParent,
                 .promise =
                     "After a conditional body's capture is spoiled, ending its parent's returns, "
                     "and then ending its own fails",
                 .source = "Programming Guide: Invalidation") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  sweep_spoiled_bodies(EndFirst::parent);
#endif
}

}  // namespace
}  // namespace cuconform
