#include "tests/capture/capturing.hpp"

#include <fmt/format.h>

#include "base/failure.hpp"
#include "fixtures/cuda/compat.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "record/record.hpp"

namespace cuconform {

const char* name_of(cudaStreamCaptureMode mode) {
  constexpr std::array names{"Global mode", "ThreadLocal mode", "Relaxed mode"};
  return names.at(mode);
}

CaptureEnd try_end_capture(cudaStream_t stream) {
  cudaGraph_t graph{};
  const cudaError_t status = CUDA_CALL(cudaStreamEndCapture(stream, &graph));
  cudaGetLastError();
  return {status, Graph(graph)};
}

Capture::Capture(cudaStream_t stream, cudaStreamCaptureMode mode) : stream_(stream) {
  CUDA_CHECK(cudaStreamBeginCapture(stream, mode));
}

Capture::~Capture() {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (CUDA_CALL(cudaStreamIsCapturing(stream_, &status)) == cudaSuccess &&
      status != cudaStreamCaptureStatusNone) {
    try_end_capture(stream_);
  }
}

Graph Capture::end() const {
  cudaGraph_t graph{};
  CUDA_CHECK(cudaStreamEndCapture(stream_, &graph));
  return Graph(graph);
}

cudaStreamCaptureStatus capture_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  CUDA_CHECK(cudaStreamIsCapturing(stream, &status));
  return status;
}

CaptureState capture_state(cudaStream_t stream) {
  CaptureState state;
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* nodes = nullptr;
  std::size_t count = 0;
  CUDA_CHECK(
      compat::stream_get_capture_info(stream, &status, &state.id, &state.graph, &nodes, &count));
  if (status != cudaStreamCaptureStatusActive) {
    throw Failure(symptom::wrong_values,
                  fmt::format("a capturing stream reports status {}", static_cast<int>(status)));
  }
  state.frontier.insert(nodes, nodes + count);
  return state;
}

cudaGraphNode_t last_captured(cudaStream_t stream) {
  const std::set<cudaGraphNode_t> frontier = capture_state(stream).frontier;
  if (frontier.size() != 1) {
    throw Failure(
        symptom::wrong_values,
        fmt::format("the capture's next node would have {} dependencies, not 1", frontier.size()));
  }
  return *frontier.begin();
}

void expect_usable(const Stream& stream, const StepLog& log) {
  ASSERT_EQ(capture_status(stream.get()), cudaStreamCaptureStatusNone);
  log.reset();
  log.enqueue(stream.get(), 8);
  GraphExec(Graph::captured(stream.get(), [&] { log.enqueue(stream.get(), 9); })).run(stream);
  EXPECT_EQ(log.value(), StepLog::after({8, 9})) << "after the capture";
}

}  // namespace cuconform
