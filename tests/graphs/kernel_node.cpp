#include <cuda.h>

#include <array>

#include "fixtures/cuda/nodes.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/graphs/launch_report.hpp"
#include "tests/graphs/programmatic_edge.hpp"

namespace cuconform {
namespace {

// The arguments of kernels::store, laid out as the kernel takes them.
struct StoreArguments {
  std::uint32_t* target;
  std::uint32_t value;

  std::array<void*, 2> pointers{&target, &value};
  std::size_t packed_bytes = sizeof target + sizeof value;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, this, CU_LAUNCH_PARAM_BUFFER_SIZE,
                             &packed_bytes, CU_LAUNCH_PARAM_END};

  cudaKernelNodeParams params(bool as_pointers, bool as_buffer) {
    return {.func = const_cast<void*>(kernels::store.address()),
            .kernelParams = as_pointers ? pointers.data() : nullptr,
            .extra = as_buffer ? extra.data() : nullptr};
  }
};

CONFORMANCE_TEST(
    KernelNode, RunsAsConfigured,
    .promise = "A kernel node runs with its grid, block, dynamic shared memory and arguments",
    .source = "cudaGraphAddKernelNode") {
  const DeviceBuffer<kernels::LaunchReport> report(1);
  const Stream stream;
  std::uint32_t argument = 0;
  for (const Shape& shape : {Shape{}, Shape{{3, 5, 7}, {2, 4, 8}, 1024}, Shape{{70000}, {1}, 256},
                             Shape{{1, 65535}, {1}}, Shape{{2}, {1024}, 32768}}) {
    report.poison();
    KernelCall call(kernels::report_launch, shape, report.data(), ++argument);
    const cudaKernelNodeParams params = call.params();
    const Graph graph;
    cudaGraphNode_t node{};
    CUDA_CHECK(cudaGraphAddKernelNode(&node, graph.get(), nullptr, 0, &params));
    GraphExec{graph}.run(stream);
    EXPECT_EQ(describe(report.read()[0]), describe(report_of(shape, argument)));
  }
}

CONFORMANCE_TEST(
    KernelNode, CopiesItsArguments,
    .promise = "A kernel node keeps the argument values that it was added with, in either form",
    .source = "cudaGraphAddKernelNode") {
  const DeviceBuffer<> words(3);
  const Graph graph;
  StoreArguments arguments{words.data(), 1};
  add_kernel(graph.get(), {}, arguments.params(true, false));
  ++arguments.target;
  ++arguments.value;
  add_kernel(graph.get(), {}, arguments.params(false, true));
  ++arguments.target;
  ++arguments.value;

  const Stream stream;
  GraphExec{graph}.run(stream);
  EXPECT_SAME_ELEMENTS(words.read(), (std::array{1U, 2U, poison_word}));
}

CONFORMANCE_TEST(
    KernelNode, RefusesTwoArgumentForms,
    .promise = "A kernel node with both kernelParams and extra is cudaErrorInvalidValue",
    .source = "cudaGraphAddKernelNode") {
  const DeviceBuffer<> word(1);
  StoreArguments arguments{word.data(), 1};
  const Graph graph;
  const auto add = [&](bool as_pointers, bool as_buffer) {
    const cudaKernelNodeParams params = arguments.params(as_pointers, as_buffer);
    cudaGraphNode_t node{};
    return CUDA_CALL(cudaGraphAddKernelNode(&node, graph.get(), nullptr, 0, &params));
  };
  EXPECT_STATUS(add(true, true), cudaErrorInvalidValue);
  EXPECT_STATUS(add(true, false), cudaSuccess);
  EXPECT_STATUS(add(false, true), cudaSuccess);
}

CONFORMANCE_TEST(KernelNode, ProgrammaticEdgeOrdersData,
                 .promise =
                     "Across a programmatic edge, a kernel sees all upstream writes once it has "
                     "called cudaGridDependencySynchronize",
                 .source = "cudaGraphDependencyType") {
  NEEDS(needs::cuda(12, 4));
  NEEDS(needs::compute_capability(9, 0));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  constexpr std::size_t count = 1024;
  constexpr std::uint32_t first_value = 100;
  const DeviceBuffer<> written(count);
  const DeviceBuffer<> seen(count);
  const Shape shape = Shape::covering(count);
  const Graph graph;
  cudaGraphNode_t producer =
      add_kernel(graph.get(), {}, kernels::trigger_then_store, shape, written.data(), first_value);
  cudaGraphNode_t consumer = add_kernel(graph.get(), {}, kernels::synchronize_then_copy, shape,
                                        seen.data(), written.data());
  add_programmatic_edge(graph.get(), producer, consumer);

  const GraphExec exec{graph};
  const Stream stream;
  for (int launch = 0; launch < 5; ++launch) {
    written.poison();
    seen.poison();
    exec.run(stream);
    EXPECT_TRUE(elements_match("seen", seen.read(), [](std::size_t i) { return first_value + i; }));
  }
#endif
}

}  // namespace
}  // namespace cuconform
