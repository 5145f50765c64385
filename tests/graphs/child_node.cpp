#include <array>

#include "fixtures/cuda/compat.hpp"
#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/graphs/node_counts.hpp"
#include "tests/graphs/scratch_graph.hpp"
#include "tests/graphs/trail.hpp"
#include "tests/graphs/waiting.hpp"

namespace cuconform {
namespace {

CONFORMANCE_TEST(ChildNode, RunsAsOneStep,
                 .promise =
                     "A child graph, nested or not, runs wholly after its dependencies and before "
                     "its dependents",
                 .source = "cudaGraphAddChildGraphNode") {
  const Trail trail;
  // The empty nodes are a second root and a second leaf, which are done at once.
  const Graph middle;
  add_empty(middle.get(), {});
  cudaGraphNode_t node = trail.add_step(middle.get(), {}, 2);
  add_empty(middle.get(), {node});
  add_child(middle.get(), {node}, trail.line({3, 4}));

  const Graph graph;
  cudaGraphNode_t first = trail.add_step(graph.get(), {}, 1);
  CUDA_CHECK(cudaGraphAddChildGraphNode(&node, graph.get(), &first, 1, middle.get()));
  trail.add_step(graph.get(), {add_child(graph.get(), {node}, trail.line({5, 6}))}, 7);

  const GraphExec exec{graph};
  const Stream stream;
  for (int launch = 0; launch < 3; ++launch) {
    EXPECT_EQ(trail.left_by(exec, stream), 1234567U);
  }
}

CONFORMANCE_TEST(ChildNode, OwnsAClone,
                 .promise =
                     "Edits to the graph that a child node was made from do not reach it; edits to "
                     "its embedded graph do",
                 .source = "cudaGraphChildGraphNodeGetGraph") {
  const Trail trail;
  const Graph source = trail.line({1});
  const Graph parent;
  cudaGraphNode_t child = add_child(parent.get(), {}, source);
  trail.add_step(source.get(), nodes_of(source.get()), 2);
  const Stream stream;
  EXPECT_EQ(trail.left_by(GraphExec{parent}, stream), 1U);

  cudaGraph_t embedded{};
  CUDA_CHECK(cudaGraphChildGraphNodeGetGraph(child, &embedded));
  trail.add_step(embedded, nodes_of(embedded), 3);
  EXPECT_EQ(trail.left_by(GraphExec{parent}, stream), 13U);
  EXPECT_EQ(trail.left_by(GraphExec{source}, stream), 12U);
}

CONFORMANCE_TEST(ChildNode, MemoryNodesNeedAMove,
                 .promise =
                     "A graph with memory nodes cannot be cloned into a child node, but runs once "
                     "moved into one",
                 .source = "cudaGraphChildGraphNodeOwnership") {
  NEEDS(needs::cuda(12, 9));
  NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
#if CUCONFORM_TOOLKIT_HAS(12, 9)
  ScratchGraph child(ScratchGraph::End::frees);
  const Graph parent;
  cudaGraphNodeParams params{.type = cudaGraphNodeTypeGraph};
  params.graph.graph = child.graph.get();
  params.graph.ownership = cudaGraphChildGraphOwnershipClone;
  cudaGraphNode_t node{};
  EXPECT_FAILS(compat::graph_add_node(&node, parent.get(), nullptr, 0, &params));

  params.graph.ownership = cudaGraphChildGraphOwnershipMove;
  CUDA_CHECK(compat::graph_add_node(&node, parent.get(), nullptr, 0, &params));
  child.graph.release();
  const GraphExec exec{parent};
  const Stream stream;
  for (std::uint32_t launch = 1; launch <= 2; ++launch) {
    child.refill(launch);
    exec.run(stream);
    EXPECT_SAME_ELEMENTS(child.output.read(), child.input_plus(2));
  }
#endif
}

struct Depth {
  const char* name;
  int children;
};

constexpr std::array depths{Depth{"no_child", 0}, Depth{"one_deep", 1}, Depth{"three_deep", 3}};

CONFORMANCE_CASES(ChildNode, HoldsAnyNodeCount, depths,
                  .promise =
                      "None, one or many nodes of any type run between their neighbours, inside "
                      "children as outside",
                  .source = "cudaGraphAddChildGraphNode") {
  expect_any_node_count_works(all_node_kinds, [&](cudaGraph_t graph, const Nodes& after) {
    Placement placement{.body = graph, .runs = 1, .after = after};
    for (int depth = 0; depth < param.children; ++depth) {
      const Nest child = add_child_nest(placement.body, placement.after);
      placement = {
          .body = child.bodies[0], .runs = 1, .holder = depth == 0 ? child.node : placement.holder};
    }
    return placement;
  });
}

CONFORMANCE_TEST(ChildNode, EmptyGraphsKeepStreamOrder,
                 .promise =
                     "Launching a graph with no nodes, or with only empty children, does nothing, "
                     "and the stream goes on in order",
                 .source = "cudaGraphLaunch") {
  const Trail trail;
  const Stream stream;
  Graph graph;
  for (int depth = 0; depth < 3; ++depth) {
    SCOPED_TRACE(testing::Message() << depth << " children deep");
    const GraphExec exec{graph};
    trail.enqueue_step(stream, 1);
    CUDA_CHECK(cudaGraphLaunch(exec.get(), stream.get()));
    trail.enqueue_step(stream, 2);
    ASSERT_TRUE(drains(stream));
    EXPECT_EQ(trail.take(), 12U);

    Graph parent;
    add_child(parent.get(), {}, graph);
    graph = std::move(parent);
  }
}

}  // namespace
}  // namespace cuconform
