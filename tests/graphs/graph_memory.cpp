#include <optional>
#include <vector>

#include "fixtures/cuda/compat.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/graphs/scratch_graph.hpp"

namespace cuconform {
namespace {

using End = ScratchGraph::End;

// A test sees only the GPU that it is for.
constexpr int device = 0;

// What a live allocation holds, as a kernel outside its graph sees it.
std::vector<std::uint32_t> contents_of(const ScratchGraph& owner, const Stream& stream) {
  const std::size_t count = owner.output.size();
  owner.output.poison();
  launch(kernels::add_each, Shape::covering(count), stream.get(), owner.output.data(),
         owner.scratch.address, count, 0);
  stream.synchronize();
  return owner.output.read();
}

std::uint64_t graph_bytes(cudaGraphMemAttributeType attribute) {
  std::uint64_t bytes = 0;
  CUDA_CHECK(cudaDeviceGetGraphMemAttribute(device, attribute, &bytes));
  return bytes;
}

CONFORMANCE_TEST(GraphMemory, AddressIsFixed,
                 .promise =
                     "The address that an allocation node got when it was made serves every launch "
                     "of every instantiation",
                 .source = "cudaGraphAddMemAllocNode") {
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  const ScratchGraph owner(End::frees);
  std::uint32_t seed = 0;
  for (int instantiation = 0; instantiation < 2; ++instantiation) {
    const GraphExec exec{owner.graph};
    const Stream stream;
    for (int launch = 0; launch < 3; ++launch) {
      owner.refill(++seed);
      exec.run(stream);
      EXPECT_SAME_ELEMENTS(owner.output.read(), owner.input_plus(2)) << "launch " << seed;
    }
    cudaMemAllocNodeParams params{};
    CUDA_CHECK(cudaGraphMemAllocNodeGetParams(owner.scratch.node, &params));
    EXPECT_EQ(params.dptr, owner.scratch.address);
  }
}

enum class Freer { blocking_call, stream_call, graph };

void expect_valid_until_freed(Freer freer, bool destroy_owner) {
  SCOPED_TRACE(testing::Message() << "freer " << static_cast<int>(freer) << ", owner "
                                  << (destroy_owner ? "destroyed" : "kept"));
  ScratchGraph owner(End::keeps);
  const ScratchGraph neighbour(End::frees);
  neighbour.refill(2);
  const Graph freeing;
  if (freer == Freer::graph) {
    add_free(freeing.get(), {}, owner.scratch.address);
  }
  const Stream stream;
  std::optional<GraphExec> exec(std::in_place, owner.graph);
  exec->run(stream);
  if (destroy_owner) {
    exec.reset();
    CUDA_CHECK(cudaGraphDestroy(owner.graph.release()));
  }
  // It would get the same pages if the driver took them for free.
  GraphExec{neighbour.graph}.run(stream);
  EXPECT_SAME_ELEMENTS(contents_of(owner, stream), owner.input_plus(1));

  if (freer == Freer::blocking_call) {
    CUDA_CHECK(cudaFree(owner.scratch.address));
  } else if (freer == Freer::stream_call) {
    CUDA_CHECK(cudaFreeAsync(owner.scratch.address, stream.get()));
  } else {
    GraphExec{freeing}.run(stream);
  }
  if (exec) {
    // Only a freed allocation lets its graph launch again.
    exec->run(stream);
    CUDA_CHECK(cudaFreeAsync(owner.scratch.address, stream.get()));
  }
  stream.synchronize();
}

CONFORMANCE_TEST(GraphMemory, OutlivesItsGraph,
                 .promise =
                     "Memory that a graph leaves unfreed stays valid, even once the graph is "
                     "destroyed, until a call or another graph frees it",
                 .source = "Programming Guide: Graph Memory Nodes") {
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  for (const Freer freer : {Freer::blocking_call, Freer::stream_call, Freer::graph}) {
    expect_valid_until_freed(freer, false);
    expect_valid_until_freed(freer, true);
  }
}

CONFORMANCE_TEST(GraphMemory, RelaunchNeedsAFree,
                 .promise =
                     "Relaunching a graph whose memory is still live is cudaErrorInvalidValue, "
                     "unless it frees on launch",
                 .source = "cudaGraphLaunch") {
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  const ScratchGraph plain(End::keeps);
  const ScratchGraph automatic(End::keeps);
  const GraphExec plain_exec{plain.graph};
  const GraphExec automatic_exec{automatic.graph, cudaGraphInstantiateFlagAutoFreeOnLaunch};
  const Stream stream;
  for (std::uint32_t launch = 1; launch <= 3; ++launch) {
    plain.refill(launch);
    plain_exec.run(stream);
    EXPECT_STATUS(cudaGraphLaunch(plain_exec.get(), stream.get()), cudaErrorInvalidValue);
    EXPECT_SAME_ELEMENTS(plain.output.read(), plain.input_plus(2));
    CUDA_CHECK(cudaFreeAsync(plain.scratch.address, stream.get()));

    automatic.refill(launch);
    automatic_exec.run(stream);
    EXPECT_SAME_ELEMENTS(automatic.output.read(), automatic.input_plus(2));
  }
  CUDA_CHECK(cudaFreeAsync(automatic.scratch.address, stream.get()));
}

CONFORMANCE_TEST(GraphMemory, BadFreeIsRefused,
                 .promise =
                     "A free node for memory that no graph allocated, or a second one for an "
                     "allocation, is cudaErrorInvalidValue",
                 .source = "cudaGraphAddMemFreeNode") {
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  const ScratchGraph owner(End::keeps);
  cudaGraph_t graph = owner.graph.get();
  cudaGraphNode_t first{};
  cudaGraphNode_t second{};
  EXPECT_STATUS(cudaGraphAddMemFreeNode(&first, graph, &owner.reader, 1, owner.input.data()),
                cudaErrorInvalidValue);
  CUDA_CHECK(cudaGraphAddMemFreeNode(&first, graph, &owner.reader, 1, owner.scratch.address));
  EXPECT_STATUS(cudaGraphAddMemFreeNode(&second, graph, &first, 1, owner.scratch.address),
                cudaErrorInvalidValue);
  void* freed = nullptr;
  CUDA_CHECK(cudaGraphMemFreeNodeGetParams(first, &freed));
  EXPECT_EQ(freed, owner.scratch.address);
  const Graph other;
  EXPECT_FAILS(cudaGraphAddMemFreeNode(&second, other.get(), nullptr, 0, owner.scratch.address));
}

CONFORMANCE_TEST(GraphMemory, RestrictsItsGraph,
                 .promise =
                     "A graph with memory nodes cannot be cloned, lose a node or an edge, or have "
                     "two executables at once",
                 .source = "cudaGraphAddMemFreeNode") {
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  const ScratchGraph owner(End::frees);
  cudaGraph_t clone{};
  EXPECT_FAILS(cudaGraphClone(&clone, owner.graph.get()));
  EXPECT_FAILS(
      compat::graph_remove_dependencies(owner.graph.get(), &owner.writer, &owner.reader, 1));
  EXPECT_FAILS(cudaGraphDestroyNode(owner.reader));
  ASSERT_FALSE(testing::Test::HasFailure()) << "the graph is no longer safe to launch";
  {
    const GraphExec first{owner.graph};
    cudaGraphExec_t second{};
    EXPECT_FAILS(cudaGraphInstantiate(&second, owner.graph.get(), 0));
  }
  const Stream stream;
  GraphExec{owner.graph}.run(stream);
  EXPECT_SAME_ELEMENTS(owner.output.read(), owner.input_plus(2));
}

CONFORMANCE_TEST(GraphMemory, IsCountedAndTrimmed,
                 .promise =
                     "The used and reserved counters cover a live graph allocation, and a trim "
                     "releases it only once it is freed",
                 .source = "cudaDeviceGraphMemTrim, cudaDeviceGetGraphMemAttribute") {
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  const ScratchGraph owner(End::keeps, std::size_t{1} << 21);
  const std::uint64_t bytes = owner.input.bytes();
  CUDA_CHECK(cudaDeviceGraphMemTrim(device));
  const std::uint64_t reserved_before = graph_bytes(cudaGraphMemAttrReservedMemCurrent);

  const GraphExec exec{owner.graph};
  const Stream stream;
  exec.run(stream);
  EXPECT_GE(graph_bytes(cudaGraphMemAttrUsedMemCurrent), bytes);
  EXPECT_GE(graph_bytes(cudaGraphMemAttrReservedMemCurrent), bytes);
  CUDA_CHECK(cudaDeviceGraphMemTrim(device));
  ASSERT_GE(graph_bytes(cudaGraphMemAttrReservedMemCurrent), bytes)
      << "a live allocation was trimmed";
  EXPECT_SAME_ELEMENTS(contents_of(owner, stream), owner.input_plus(1));

  CUDA_CHECK(cudaFreeAsync(owner.scratch.address, stream.get()));
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaDeviceGraphMemTrim(device));
  EXPECT_LE(graph_bytes(cudaGraphMemAttrReservedMemCurrent), reserved_before);
}

}  // namespace
}  // namespace cuconform
