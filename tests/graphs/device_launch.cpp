#include "kernels/device_launch.hpp"

#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "kernels/waiting.hpp"
#include "tests/graphs/trail.hpp"
#include "tests/graphs/waiting.hpp"

namespace cuconform {
namespace {

using kernels::LaunchMode;

GraphExec uploaded_for_device(const Graph& graph, const Stream& stream) {
  GraphExec exec{graph, cudaGraphInstantiateFlagDeviceLaunch};
  CUDA_CHECK(cudaGraphUpload(exec.get(), stream.get()));
  stream.synchronize();
  return exec;
}

// One step, late enough to be overtaken by whatever fails to wait for it.
Graph late_step(const Trail& trail, std::uint32_t digit) {
  constexpr std::uint64_t delay_ns = 300'000;
  Graph graph;
  trail.add_step(graph.get(), {add_kernel(graph.get(), {}, kernels::spin, delay_ns, nullptr)},
                 digit);
  return graph;
}

// Launches `parent` and then step 9. Each of `statuses` is that of a launch on the device.
void expect_trail(const Trail& trail, const GraphExec& parent, const Stream& stream,
                  const PinnedBuffer<cudaError_t>& statuses, std::uint64_t digits) {
  std::ranges::fill(statuses, cudaErrorUnknown);
  CUDA_CHECK(cudaGraphLaunch(parent.get(), stream.get()));
  trail.enqueue_step(stream, 9);
  ASSERT_TRUE(drains(stream));
  for (const cudaError_t status : statuses) {
    EXPECT_STATUS(status, cudaSuccess) << "cudaErrorUnknown means that the kernel did not run";
  }
  EXPECT_EQ(trail.take(), digits);
}

CONFORMANCE_TEST(DeviceLaunch, StreamWaitsForChildren,
                 .promise =
                     "Later work in a stream waits for the graphs that a launch started as "
                     "fire-and-forget or as siblings",
                 .source = "Programming Guide: Device Graph Launch") {
  NEEDS_ATTRIBUTE(cudaDevAttrUnifiedAddressing);
  NEEDS(needs::cuda(12, 2));
  const Trail trail;
  const PinnedBuffer<cudaError_t> status(1);
  const Stream stream;
  for (const LaunchMode mode : {LaunchMode::fire_and_forget, LaunchMode::sibling}) {
    SCOPED_TRACE(mode == LaunchMode::sibling ? "sibling" : "fire and forget");
    const GraphExec child = uploaded_for_device(late_step(trail, 2), stream);
    const Graph graph = trail.line({1});
    add_kernel(graph.get(), nodes_of(graph.get()), kernels::launch_graph, child.get(), mode,
               status.data());
    const GraphExec parent{graph};
    for (int launch = 0; launch < 3; ++launch) {
      expect_trail(trail, parent, stream, status, 129);
    }
  }
}

CONFORMANCE_TEST(
    DeviceLaunch, TailsRunInOrder,
    .promise =
        "Tail launches run in the order that they were queued, after their parent and its children",
    .source = "Programming Guide: Device Graph Launch") {
  NEEDS_ATTRIBUTE(cudaDevAttrUnifiedAddressing);
  const Trail trail;
  const PinnedBuffer<cudaError_t> statuses(3);
  const Stream stream;
  const GraphExec child = uploaded_for_device(late_step(trail, 2), stream);
  const GraphExec first_tail = uploaded_for_device(late_step(trail, 3), stream);
  const GraphExec second_tail = uploaded_for_device(trail.line({4}), stream);

  const Graph graph;
  cudaGraphNode_t last = add_kernel(graph.get(), {}, kernels::launch_graph, first_tail.get(),
                                    LaunchMode::tail, &statuses[0]);
  last = add_kernel(graph.get(), {last}, kernels::launch_graph, second_tail.get(), LaunchMode::tail,
                    &statuses[1]);
  last = trail.add_step(graph.get(), {last}, 1);
  add_kernel(graph.get(), {last}, kernels::launch_graph, child.get(), LaunchMode::fire_and_forget,
             &statuses[2]);
  const GraphExec parent{graph};
  for (int launch = 0; launch < 3; ++launch) {
    expect_trail(trail, parent, stream, statuses, 12349);
  }
}

CONFORMANCE_TEST(DeviceLaunch, RelaunchesItself,
                 .promise =
                     "A device graph can loop by launching cudaGetCurrentGraphExec(), which is "
                     "null in a plain kernel",
                 .source = "Programming Guide: Device Graph Launch") {
  NEEDS_ATTRIBUTE(cudaDevAttrUnifiedAddressing);
  const Trail trail;
  const PinnedBuffer<cudaError_t> status(1);
  const PinnedBuffer<cudaGraphExec_t> found(1);
  const DeviceBuffer<> relaunches(1);
  const Stream stream;
  launch(kernels::report_own_graph, stream.get(), found.data());
  stream.synchronize();
  EXPECT_EQ(found[0], nullptr);

  const Graph graph;
  cudaGraphNode_t relaunch =
      add_kernel(graph.get(), {}, kernels::relaunch_own_graph, relaunches.data(), status.data());
  trail.add_step(graph.get(), {relaunch}, 1);
  const GraphExec loop = uploaded_for_device(graph, stream);
  relaunches.write(std::vector{5U});
  expect_trail(trail, loop, stream, status, 1111119);
  relaunches.write(std::vector{1U});
  expect_trail(trail, loop, stream, status, 119);
}

CONFORMANCE_TEST(DeviceLaunch, SeesUploadedUpdates,
                 .promise =
                     "After an update on the host and a new upload, a launch from the device runs "
                     "the new values",
                 .source = "Programming Guide: Device Graph Update") {
  NEEDS_ATTRIBUTE(cudaDevAttrUnifiedAddressing);
  const Trail trail;
  const PinnedBuffer<cudaError_t> status(1);
  const Stream stream;
  const Graph source = trail.line({1});
  const GraphExec child = uploaded_for_device(source, stream);
  const Graph graph;
  add_kernel(graph.get(), {}, kernels::launch_graph, child.get(), LaunchMode::fire_and_forget,
             status.data());
  const GraphExec parent{graph};
  expect_trail(trail, parent, stream, status, 19);

  Trail::Step two = trail.step(2);
  const cudaKernelNodeParams params = two.params();
  CUDA_CHECK(cudaGraphExecKernelNodeSetParams(child.get(), nodes_of(source.get())[0], &params));
  CUDA_CHECK(cudaGraphUpload(child.get(), stream.get()));
  expect_trail(trail, parent, stream, status, 29);

  cudaGraphExecUpdateResultInfo info{};
  CUDA_CHECK(cudaGraphExecUpdate(child.get(), trail.line({3}).get(), &info));
  CUDA_CHECK(cudaGraphUpload(child.get(), stream.get()));
  expect_trail(trail, parent, stream, status, 39);
}

CONFORMANCE_TEST(DeviceLaunch, RefusesUnfitGraphs,
                 .promise =
                     "A graph for device launch cannot be empty or free on launch, and a host node "
                     "in it is named as unsupported",
                 .source = "cudaGraphInstantiateWithParams") {
  NEEDS_ATTRIBUTE(cudaDevAttrUnifiedAddressing);
  cudaGraphInstantiateParams params{};
  const auto instantiate = [&](const Graph& graph, unsigned long long more_flags) {
    params = {.flags = cudaGraphInstantiateFlagDeviceLaunch | more_flags};
    cudaGraphExec_t exec{};
    const cudaError_t status =
        CUDA_CALL(cudaGraphInstantiateWithParams(&exec, graph.get(), &params));
    const GraphExec owner{status == cudaSuccess ? exec : nullptr};
    return status;
  };
  Trail trail;
  const Graph graph = trail.line({1});
  EXPECT_STATUS(instantiate(graph, 0), cudaSuccess);
  EXPECT_FAILS(instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  EXPECT_FAILS(instantiate(Graph(), 0));

  cudaGraphNode_t host = add_host(graph.get(), nodes_of(graph.get()), trail.host_step(2));
  EXPECT_FAILS(instantiate(graph, 0));
  EXPECT_EQ(params.result_out, cudaGraphInstantiateNodeOperationNotSupported);
  EXPECT_EQ(params.errNode_out, host);
}

}  // namespace
}  // namespace cuconform
