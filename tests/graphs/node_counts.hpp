#pragma once

#include <functional>
#include <span>

#include "fixtures/dags/model/dag.hpp"
#include "tests/graphs/nesting.hpp"

namespace cuconform {

// Where nodes go, and how often one launch then runs them.
struct Placement {
  cudaGraph_t body;
  int runs;
  // What they depend on, within `body`.
  Nodes after;
  // The node that holds `body`; null if that is the whole graph.
  cudaGraphNode_t holder;
};

// Adds whatever holds the nodes to the graph, after the given ones.
using Placer = std::function<Placement(cudaGraph_t, const Nodes&)>;

// Places none, one and many nodes of each kind between two kernels, and checks that they and the
// kernel after them run as often and in the order that they should.
void expect_any_node_count_works(std::span<const NodeKind> kinds, const Placer& place);

}  // namespace cuconform
