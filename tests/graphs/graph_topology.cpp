#include <unistd.h>

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <tuple>

#include "base/files.hpp"
#include "fixtures/cuda/compat.hpp"
#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "kernels/waiting.hpp"
#include "tests/graphs/programmatic_edge.hpp"
#include "tests/graphs/trail.hpp"

namespace cuconform {
namespace {

using NodeSet = std::set<cudaGraphNode_t>;

NodeSet as_set(const Nodes& nodes) { return {nodes.begin(), nodes.end()}; }

NodeSet neighbours(cudaError_t (*query)(cudaGraphNode_t, cudaGraphNode_t*, std::size_t*),
                   cudaGraphNode_t node) {
  std::size_t count = 0;
  CUDA_CHECK(query(node, nullptr, &count));
  Nodes found(count);
  CUDA_CHECK(query(node, found.data(), &count));
  return as_set(found);
}

// All the queries must tell the same story.
void expect_structure(const Graph& graph, const Nodes& nodes, const std::set<Edge>& edges) {
  EXPECT_EQ(nodes_of(graph.get()).size(), nodes.size());
  EXPECT_EQ(as_set(nodes_of(graph.get())), as_set(nodes));
  EXPECT_EQ(edges_of(graph.get()), edges);
  NodeSet roots;
  for (cudaGraphNode_t node : nodes) {
    NodeSet dependencies;
    NodeSet dependents;
    for (const auto& [from, to] : edges) {
      if (to == node) {
        dependencies.insert(from);
      } else if (from == node) {
        dependents.insert(to);
      }
    }
    EXPECT_EQ(neighbours(compat::graph_node_get_dependencies, node), dependencies);
    EXPECT_EQ(neighbours(compat::graph_node_get_dependent_nodes, node), dependents);
    if (dependencies.empty()) {
      roots.insert(node);
    }
  }
  EXPECT_EQ(as_set(roots_of(graph.get())), roots);
}

CONFORMANCE_TEST(
    GraphTopology, QueriesMatchConstruction,
    .promise =
        "A graph's nodes, types, roots, edges, dependencies and dependents are those that it was "
        "built with",
    .source = "cudaGraphGetNodes, cudaGraphGetRootNodes, cudaGraphGetEdges, cudaGraphNodeGetType") {
  Trail trail;
  const DeviceBuffer<> words(2);
  const Event event;
  const Graph graph;
  expect_structure(graph, {}, {});

  cudaGraphNode_t kernel = trail.add_step(graph.get(), {}, 1);
  cudaGraphNode_t fill = add_memset(graph.get(), {}, word_fill(words.data(), 1, 1));
  cudaGraphNode_t copy =
      add_copy(graph.get(), {kernel, fill}, words.data() + 1, words.data(), sizeof(std::uint32_t));
  cudaGraphNode_t host = add_host(graph.get(), {kernel}, trail.host_step(2));
  cudaGraphNode_t child = add_child(graph.get(), {copy, host}, trail.line({3, 4}));
  cudaGraphNode_t record = add_event_record(graph.get(), {child}, event);
  cudaGraphNode_t wait = add_event_wait(graph.get(), {}, event);
  cudaGraphNode_t empty = add_empty(graph.get(), {child});
  expect_structure(graph, {kernel, fill, copy, host, child, record, wait, empty},
                   {{kernel, copy},
                    {fill, copy},
                    {kernel, host},
                    {copy, child},
                    {host, child},
                    {child, record},
                    {child, empty}});
  EXPECT_EQ(type_of(kernel), cudaGraphNodeTypeKernel);
  EXPECT_EQ(type_of(fill), cudaGraphNodeTypeMemset);
  EXPECT_EQ(type_of(copy), cudaGraphNodeTypeMemcpy);
  EXPECT_EQ(type_of(host), cudaGraphNodeTypeHost);
  EXPECT_EQ(type_of(child), cudaGraphNodeTypeGraph);
  EXPECT_EQ(type_of(record), cudaGraphNodeTypeEventRecord);
  EXPECT_EQ(type_of(wait), cudaGraphNodeTypeWaitEvent);
  EXPECT_EQ(type_of(empty), cudaGraphNodeTypeEmpty);
}

void expect_kernel_reads_back(const Graph& graph, const DeviceBuffer<>& words) {
  cudaGraphNode_t node = add_kernel(graph.get(), {}, kernels::empty);
  KernelCall call(kernels::store, Shape{{2, 3, 4}, {5, 6, 7}, 128}, words.data(), 42);
  const cudaKernelNodeParams set = call.params();
  CUDA_CHECK(cudaGraphKernelNodeSetParams(node, &set));
  cudaKernelNodeParams got{};
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &got));
  EXPECT_EQ(got.func, set.func);
  const std::array shape{got.gridDim.x,  got.gridDim.y,  got.gridDim.z,     got.blockDim.x,
                         got.blockDim.y, got.blockDim.z, got.sharedMemBytes};
  EXPECT_EQ(shape, (std::array{2U, 3U, 4U, 5U, 6U, 7U, 128U}));
  ASSERT_NE(got.kernelParams, nullptr);
  EXPECT_EQ(*static_cast<std::uint32_t**>(got.kernelParams[0]), words.data());
  EXPECT_EQ(*static_cast<std::uint32_t*>(got.kernelParams[1]), 42U);
}

void expect_copy_reads_back(const Graph& graph, const DeviceBuffer<>& first,
                            const DeviceBuffer<>& second) {
  cudaGraphNode_t node = add_copy(graph.get(), {}, first.data(), second.data(), 4);
  const cudaMemcpy3DParms set{.srcPos = {4, 1, 0},
                              .srcPtr = {first.data(), 64, 64, 4},
                              .dstPtr = {second.data(), 128, 128, 4},
                              .extent = {20, 3, 2},
                              .kind = cudaMemcpyDeviceToDevice};
  CUDA_CHECK(cudaGraphMemcpyNodeSetParams(node, &set));
  cudaMemcpy3DParms got{};
  CUDA_CHECK(cudaGraphMemcpyNodeGetParams(node, &got));
  const auto fields = [](const cudaMemcpy3DParms& each) {
    return std::tuple(each.srcPtr.ptr, each.srcPtr.pitch, each.srcPos.x, each.srcPos.y,
                      each.dstPtr.ptr, each.dstPtr.pitch, each.extent.width, each.extent.height,
                      each.extent.depth);
  };
  EXPECT_EQ(fields(got), fields(set));
}

void expect_memset_reads_back(const Graph& graph, const DeviceBuffer<>& first,
                              const DeviceBuffer<>& second) {
  cudaGraphNode_t node = add_memset(graph.get(), {}, word_fill(first.data(), 1, 1));
  const cudaMemsetParams set{.dst = second.data(),
                             .pitch = 512,
                             .value = 0x1234,
                             .elementSize = 2,
                             .width = 7,
                             .height = 3};
  CUDA_CHECK(cudaGraphMemsetNodeSetParams(node, &set));
  cudaMemsetParams got{};
  CUDA_CHECK(cudaGraphMemsetNodeGetParams(node, &got));
  const auto fields = [](const cudaMemsetParams& each) {
    return std::tuple(each.dst, each.pitch, each.value, each.elementSize, each.width, each.height);
  };
  EXPECT_EQ(fields(got), fields(set));
}

void expect_host_reads_back(const Graph& graph) {
  Trail trail;
  cudaGraphNode_t node = add_host(graph.get(), {}, {.fn = [](void*) {}});
  const cudaHostNodeParams set = trail.host_step(1);
  CUDA_CHECK(cudaGraphHostNodeSetParams(node, &set));
  cudaHostNodeParams got{};
  CUDA_CHECK(cudaGraphHostNodeGetParams(node, &got));
  EXPECT_EQ(got.fn, set.fn);
  EXPECT_EQ(got.userData, set.userData);
}

void expect_events_read_back(const Graph& graph, const Event& first, const Event& second) {
  cudaGraphNode_t record = add_event_record(graph.get(), {}, first);
  cudaGraphNode_t wait = add_event_wait(graph.get(), {}, second);
  CUDA_CHECK(cudaGraphEventRecordNodeSetEvent(record, second.get()));
  CUDA_CHECK(cudaGraphEventWaitNodeSetEvent(wait, first.get()));
  cudaEvent_t got{};
  CUDA_CHECK(cudaGraphEventRecordNodeGetEvent(record, &got));
  EXPECT_EQ(got, second.get());
  CUDA_CHECK(cudaGraphEventWaitNodeGetEvent(wait, &got));
  EXPECT_EQ(got, first.get());
}

CONFORMANCE_TEST(
    GraphTopology, ParametersReadBack,
    .promise = "The getter of each type of node returns the parameters that were set last",
    .source = "cudaGraphKernelNodeGetParams and its like") {
  const DeviceBuffer<> first(1024);
  const DeviceBuffer<> second(1024);
  const Event one;
  const Event other;
  const Graph graph;
  expect_kernel_reads_back(graph, first);
  expect_copy_reads_back(graph, first, second);
  expect_memset_reads_back(graph, first, second);
  expect_host_reads_back(graph);
  expect_events_read_back(graph, one, other);
}

CONFORMANCE_TEST(
    GraphTopology, SpareSlotsAreNulled,
    .promise = "A query into an array that is too long returns the true count and nulls the rest",
    .source = "cudaGraphGetNodes, cudaGraphGetEdges") {
  const Graph graph;
  cudaGraphNode_t first = add_empty(graph.get(), {});
  cudaGraphNode_t second = add_empty(graph.get(), {first});

  Nodes nodes(4, first);
  std::size_t count = nodes.size();
  CUDA_CHECK(cudaGraphGetNodes(graph.get(), nodes.data(), &count));
  EXPECT_EQ(count, 2U);
  EXPECT_EQ((NodeSet{nodes[0], nodes[1]}), (NodeSet{first, second}));
  EXPECT_EQ((Nodes{nodes[2], nodes[3]}), Nodes(2));

  Nodes from(3, second);
  Nodes to(3, first);
  count = from.size();
  CUDA_CHECK(compat::graph_get_edges(graph.get(), from.data(), to.data(), &count));
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(from, (Nodes{first, nullptr, nullptr}));
  EXPECT_EQ(to, (Nodes{second, nullptr, nullptr}));
}

CONFORMANCE_TEST(GraphTopology, EmptyNodeIsABarrier,
                 .promise = "Every node after an empty node waits for every node before it",
                 .source = "cudaGraphAddEmptyNode") {
  // Word i is written after i spins. Each node after the barrier copies all words to its own row.
  constexpr std::size_t width = 4;
  constexpr std::uint64_t spin_ns = 50'000;
  const DeviceBuffer<> words(width);
  const DeviceBuffer<> rows(width * width);
  const Graph graph;
  Nodes before;
  for (std::size_t i = 0; i < width; ++i) {
    cudaGraphNode_t delay = add_kernel(graph.get(), {}, kernels::spin, i * spin_ns, nullptr);
    before.push_back(add_kernel(graph.get(), {delay}, kernels::store, words.data() + i, 1));
  }
  cudaGraphNode_t barrier{};
  CUDA_CHECK(cudaGraphAddEmptyNode(&barrier, graph.get(), before.data(), before.size()));
  for (std::size_t row = 0; row < width; ++row) {
    add_kernel(graph.get(), {barrier}, kernels::add_each, rows.data() + row * width, words.data(),
               width, 0);
  }

  const GraphExec exec{graph};
  const Stream stream;
  for (int launch = 0; launch < 3; ++launch) {
    words.poison();
    rows.poison();
    exec.run(stream);
    EXPECT_ALL_EQUAL(rows.read(), 1U);
  }
}

CONFORMANCE_TEST(GraphTopology, EdgeEditsApply,
                 .promise =
                     "Added and removed edges decide the order; adding one twice, or removing one "
                     "that is absent, fails",
                 .source = "cudaGraphAddDependencies, cudaGraphRemoveDependencies") {
  const Trail trail;
  const Graph graph;
  cudaGraphNode_t one = trail.add_step(graph.get(), {}, 1);
  cudaGraphNode_t two = trail.add_step(graph.get(), {}, 2);
  const Stream stream;
  CUDA_CHECK(compat::graph_add_dependencies(graph.get(), &one, &two, 1));
  EXPECT_FAILS(compat::graph_add_dependencies(graph.get(), &one, &two, 1));
  EXPECT_FAILS(compat::graph_remove_dependencies(graph.get(), &two, &one, 1));
  expect_structure(graph, {one, two}, {{one, two}});
  EXPECT_EQ(trail.left_by(GraphExec{graph}, stream), 12U);

  CUDA_CHECK(compat::graph_remove_dependencies(graph.get(), &one, &two, 1));
  EXPECT_FAILS(compat::graph_remove_dependencies(graph.get(), &one, &two, 1));
  CUDA_CHECK(compat::graph_add_dependencies(graph.get(), &two, &one, 1));
  expect_structure(graph, {one, two}, {{two, one}});
  EXPECT_EQ(trail.left_by(GraphExec{graph}, stream), 21U);
}

CONFORMANCE_TEST(GraphTopology, DestroyedNodeTakesItsEdges,
                 .promise = "Destroying a node removes its edges in both directions, and no others",
                 .source = "cudaGraphDestroyNode") {
  const Trail trail;
  const Graph graph;
  cudaGraphNode_t top = trail.add_step(graph.get(), {}, 1);
  cudaGraphNode_t kept = trail.add_step(graph.get(), {top}, 2);
  cudaGraphNode_t doomed = trail.add_step(graph.get(), {top}, 9);
  cudaGraphNode_t bottom = trail.add_step(graph.get(), {kept, doomed}, 3);
  cudaGraphNode_t orphan = add_empty(graph.get(), {doomed});
  CUDA_CHECK(cudaGraphDestroyNode(doomed));
  expect_structure(graph, {top, kept, bottom, orphan}, {{top, kept}, {kept, bottom}});
  const Stream stream;
  EXPECT_EQ(trail.left_by(GraphExec{graph}, stream), 123U);
}

std::string dot_of(const Graph& graph) {
  const std::string file = testing::TempDir() + "cuconform-" + std::to_string(getpid()) + ".dot";
  CUDA_CHECK(cudaGraphDebugDotPrint(graph.get(), file.c_str(), cudaGraphDebugDotFlagsVerbose));
  std::string text = read_file(file, std::size_t{1} << 20);
  std::filesystem::remove(file);
  return text;
}

CONFORMANCE_TEST(GraphTopology, DotNamesKernels,
                 .promise = "A graph's DOT file is written, and names each of its kernels",
                 .source = "cudaGraphDebugDotPrint") {
  const Trail trail;
  const Graph graph = trail.line({1});
  EXPECT_EQ(dot_of(graph).find("report_launch"), std::string::npos);

  add_kernel(graph.get(), {}, kernels::report_launch, nullptr, 0);
  const std::string dot = dot_of(graph);
  for (const char* word : {"digraph", "append_digit", "report_launch"}) {
    EXPECT_NE(dot.find(word), std::string::npos) << word << " is not in\n" << dot;
  }
}

CONFORMANCE_TEST(GraphTopology, LossyQueryIsRefused,
                 .promise = "Fetching annotated edges without their data is cudaErrorLossyQuery",
                 .source = "cudaGraphGetEdges") {
  NEEDS(needs::cuda(12, 4));
  NEEDS(needs::compute_capability(9, 0));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  const Graph graph;
  cudaGraphNode_t first = add_kernel(graph.get(), {}, kernels::empty);
  cudaGraphNode_t second = add_kernel(graph.get(), {}, kernels::empty);
  add_programmatic_edge(graph.get(), first, second);

  Edge edge;
  cudaGraphEdgeData data{};
  std::size_t count = 1;
  CUDA_CHECK(
      compat::graph_get_annotated_edges(graph.get(), &edge.first, &edge.second, &data, &count));
  EXPECT_EQ(edge, Edge(first, second));
  EXPECT_EQ(data.from_port, cudaGraphKernelNodePortProgrammatic);
  EXPECT_EQ(data.type, cudaGraphDependencyTypeProgrammatic);
  EXPECT_STATUS(
      compat::graph_get_annotated_edges(graph.get(), &edge.first, &edge.second, nullptr, &count),
      cudaErrorLossyQuery);
#endif
}

}  // namespace
}  // namespace cuconform
