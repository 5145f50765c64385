#include <set>
#include <vector>

#include "fixtures/cuda/compat.hpp"
#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/capture/capturing.hpp"
#include "tests/capture/conditional_body.hpp"

namespace cuconform {
namespace {

using NodeSet = std::set<cudaGraphNode_t>;

cudaError_t edit_frontier(const Stream& stream, std::vector<cudaGraphNode_t> nodes,
                          unsigned flags) {
  return compat::stream_update_capture_dependencies(stream.get(), nodes.data(), nodes.size(),
                                                    flags);
}

cudaGraphNode_t capture_kernel(const Stream& stream) {
  launch(kernels::empty, stream.get());
  return last_captured(stream.get());
}

CONFORMANCE_TEST(CaptureInfo, NamesCaptureAndFrontier,
                 .promise =
                     "The streams of a capture share an id that no other capture has; their "
                     "dependencies are the last nodes captured",
                 .source = "cudaStreamGetCaptureInfo") {
  const Event event;
  const Stream origin;
  const Stream side;
  const Stream unrelated;
  const Capture capture(origin.get());
  const CaptureState start = capture_state(origin.get());
  EXPECT_EQ(start.frontier, NodeSet{});
  cudaGraphNode_t top = capture_kernel(origin);
  EXPECT_EQ(nodes_of(start.graph), std::vector{top});

  order_after(side.get(), origin.get(), event);
  EXPECT_EQ(capture_state(side.get()).id, start.id);
  EXPECT_EQ(capture_state(side.get()).graph, start.graph);
  EXPECT_EQ(capture_state(side.get()).frontier, NodeSet{top});
  const NodeSet branches{capture_kernel(origin), capture_kernel(side)};
  order_after(origin.get(), side.get(), event);
  EXPECT_EQ(branches.size(), 2U);
  EXPECT_EQ(capture_state(origin.get()).frontier, branches);

  const Capture simultaneous(unrelated.get());
  const unsigned long long simultaneous_id = capture_state(unrelated.get()).id;
  simultaneous.end();
  EXPECT_EQ(capture.end().get(), start.graph);
  const Capture later(origin.get());
  EXPECT_EQ((std::set{start.id, simultaneous_id, capture_state(origin.get()).id}).size(), 3U);
}

CONFORMANCE_TEST(CaptureInfo, DependenciesCanBeEdited,
                 .promise =
                     "Add extends and Set replaces the next node's dependencies; nodes that were "
                     "dropped need no join",
                 .source = "cudaStreamUpdateCaptureDependencies") {
  const Stream stream;
  const Capture capture(stream.get());
  cudaGraphNode_t first = capture_kernel(stream);
  CUDA_CHECK(edit_frontier(stream, {}, cudaStreamSetCaptureDependencies));
  cudaGraphNode_t second = capture_kernel(stream);
  CUDA_CHECK(edit_frontier(stream, {first}, cudaStreamAddCaptureDependencies));
  cudaGraphNode_t dropped = capture_kernel(stream);
  CUDA_CHECK(edit_frontier(stream, {first}, cudaStreamSetCaptureDependencies));
  cudaGraphNode_t last = capture_kernel(stream);

  const Graph graph = capture.end();
  EXPECT_EQ(nodes_of(graph.get()).size(), 4U);
  EXPECT_EQ(edges_of(graph.get()),
            (std::set<Edge>{{first, dropped}, {second, dropped}, {first, last}}));
}

CONFORMANCE_TEST(CaptureInfo, EditNeedsACapture,
                 .promise = "The dependencies of a stream that is not capturing cannot be edited",
                 .source = "cudaStreamUpdateCaptureDependencies") {
  const Stream stream;
  const Capture capture(stream.get());
  cudaGraphNode_t node = capture_kernel(stream);
  EXPECT_STATUS(edit_frontier(stream, {node}, cudaStreamSetCaptureDependencies), cudaSuccess);
  const Graph graph = capture.end();
  EXPECT_STATUS(edit_frontier(stream, {node}, cudaStreamSetCaptureDependencies),
                cudaErrorIllegalState);
  EXPECT_STATUS(edit_frontier(stream, {node}, cudaStreamAddCaptureDependencies),
                cudaErrorIllegalState);
}

#if CUCONFORM_TOOLKIT_HAS(12, 4)
cudaGraphNode_t capture_step_into(cudaGraph_t graph, const std::vector<cudaGraphNode_t>& after,
                                  const Stream& stream, const StepLog& log) {
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(stream.get(), graph, after.data(), nullptr, after.size(),
                                           cudaStreamCaptureModeGlobal));
  log.enqueue(stream.get(), 2);
  cudaGraphNode_t node = last_captured(stream.get());
  cudaGraph_t ended{};
  CUDA_CHECK(cudaStreamEndCapture(stream.get(), &ended));
  EXPECT_EQ(ended, graph);
  return node;
}
#endif

CONFORMANCE_TEST(
    CaptureInfo, CapturesIntoAGraph,
    .promise = "Captured work lands in the given graph or conditional body, after the given nodes",
    .source = "cudaStreamBeginCaptureToGraph") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  const StepLog log;
  const Stream stream;
  const Stream body_stream;
  const Graph graph = Graph::captured(stream.get(), [&] { log.enqueue(stream.get(), 1); });
  cudaGraphNode_t first = nodes_of(graph.get()).at(0);
  cudaGraphNode_t second = capture_step_into(graph.get(), {first}, stream, log);
  EXPECT_EQ(edges_of(graph.get()), (std::set<Edge>{{first, second}}));
  GraphExec(graph).run(stream);
  EXPECT_EQ(log.value(), StepLog::after({1, 2}));

  for (const bool taken : {true, false}) {
    log.reset();
    const Capture capture(stream.get());
    log.enqueue(stream.get(), 1);
    capture_step_into(capture_if_node(stream.get(), taken), {}, body_stream, log);
    log.enqueue(stream.get(), 3);
    GraphExec(capture.end()).run(stream);
    EXPECT_EQ(log.value(), taken ? StepLog::after({1, 2, 3}) : StepLog::after({1, 3}))
        << "with the condition " << taken;
  }
#endif
}

}  // namespace
}  // namespace cuconform
