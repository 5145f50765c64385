#include "tests/graphs/node_counts.hpp"

#include "fixtures/dags/dag_runner.hpp"
#include "fixtures/dags/model/shapes.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/graphs/waiting.hpp"

namespace cuconform {
namespace {

void expect_nodes_work(DagRunner& runner, NodeKind kind, int count, const Placer& place) {
  SCOPED_TRACE(testing::Message() << count << " " << name_of(kind) << " nodes");
  const Dag hub{hub_of(kind, count)};
  const Dag exit = with_other_values(hub);
  const Dag nodes = shaped_dag(kind, {.width = count});

  runner.reset();
  const Graph graph;
  const Placement placement = place(graph.get(), runner.add_to(graph.get(), hub));
  const Nodes leaves = runner.add_to(placement.body, nodes, placement.after);
  runner.add_to(graph.get(), exit, placement.holder == nullptr ? leaves : Nodes{placement.holder});

  Dag in_order = hub;
  for (int run = 0; run < placement.runs; ++run) {
    in_order.insert(in_order.end(), nodes.begin(), nodes.end());
  }
  in_order.push_back(exit[0]);

  const GraphExec exec{graph};
  const Stream stream;
  runner.replay(in_order, stream, 2, exec);
  ASSERT_TRUE(drains(stream));
  EXPECT_TRUE(runner.matches_model());
}

}  // namespace

void expect_any_node_count_works(std::span<const NodeKind> kinds, const Placer& place) {
  DagRunner runner;
  expect_nodes_work(runner, NodeKind::kernel, 0, place);
  for (const NodeKind kind : kinds) {
    for (const int count : {1, 12}) {
      expect_nodes_work(runner, kind, count, place);
    }
  }
}

}  // namespace cuconform
