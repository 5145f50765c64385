#include <array>
#include <initializer_list>
#include <utility>

#include "fixtures/cuda/topology.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "kernels/conditions.hpp"
#include "tests/graphs/node_counts.hpp"
#include "tests/graphs/trail.hpp"
#include "tests/graphs/waiting.hpp"

namespace cuconform {
namespace {

enum class Branching { if_only, if_else, loop, selection };

#if CUCONFORM_TOOLKIT_HAS(12, 4)
// A kernel that sets a new condition to *value, and the node that it steers. A loop's body starts
// with a kernel that counts *value down, unless the loop is `bare`.
Nest add_steered(cudaGraph_t graph, const Nodes& after, Branching branching, std::uint32_t* value,
                 bool bare = false) {
  const cudaGraphConditionalHandle handle = new_condition(graph);
  const Nodes setter{add_kernel(graph, after, kernels::set_condition, handle, value)};
#if CUCONFORM_TOOLKIT_HAS(12, 8)
  if (branching == Branching::selection) {
    return add_conditional(graph, setter, handle, cudaGraphCondTypeSwitch, 3);
  }
#endif
  if (branching != Branching::loop) {
    return add_conditional(graph, setter, handle, cudaGraphCondTypeIf,
                           branching == Branching::if_else ? 2 : 1);
  }
  Nest loop = add_conditional(graph, setter, handle, cudaGraphCondTypeWhile);
  if (!bare) {
    add_kernel(loop.bodies[0], {}, kernels::count_down, handle, value);
  }
  return loop;
}

// Step 1, then a conditional node whose body n is step 2 + n, then step 9. One executable is
// launched with each value in turn, and must leave the trail beside it.
void expect_trails(Branching branching,
                   std::initializer_list<std::pair<std::uint32_t, std::uint64_t>> trails) {
  const Trail trail;
  const PinnedBuffer<> value(1);
  const Graph graph;
  const Nest nest =
      add_steered(graph.get(), {trail.add_step(graph.get(), {}, 1)}, branching, value.data());
  std::uint32_t digit = 2;
  for (cudaGraph_t body : nest.bodies) {
    trail.add_step(body, nodes_of(body), digit++);
  }
  trail.add_step(graph.get(), {nest.node}, 9);

  const GraphExec exec{graph};
  const Stream stream;
  for (const auto& [condition, digits] : trails) {
    SCOPED_TRACE(testing::Message() << "value " << condition);
    value[0] = condition;
    CUDA_CHECK(cudaGraphLaunch(exec.get(), stream.get()));
    ASSERT_TRUE(drains(stream));
    EXPECT_EQ(trail.take(), digits);
  }
}

// Each outer turn is step 1 and an inner loop of step 2; step 9 comes last.
void expect_nested_loops(std::uint32_t outer_turns, std::uint32_t inner_turns,
                         std::uint64_t digits) {
  SCOPED_TRACE(testing::Message() << outer_turns << " turns of " << inner_turns);
  const Trail trail;
  const DeviceBuffer<> remaining(std::vector{outer_turns, 0U});
  std::uint32_t* const inner_remaining = remaining.data() + 1;
  const Graph graph;
  const Nest outer = add_steered(graph.get(), {}, Branching::loop, remaining.data());
  cudaGraph_t body = outer.bodies[0];
  cudaGraphNode_t rewind =
      add_kernel(body, nodes_of(body), kernels::store, inner_remaining, inner_turns);
  const Nest inner =
      add_steered(body, {trail.add_step(body, {rewind}, 1)}, Branching::loop, inner_remaining);
  trail.add_step(inner.bodies[0], nodes_of(inner.bodies[0]), 2);
  trail.add_step(graph.get(), {outer.node}, 9);

  const GraphExec exec{graph};
  const Stream stream;
  CUDA_CHECK(cudaGraphLaunch(exec.get(), stream.get()));
  ASSERT_TRUE(drains(stream));
  EXPECT_EQ(trail.take(), digits);
}

// `digit` if the default says so, then step 9.
struct DefaultedIf {
  DefaultedIf(const Trail& trail, unsigned value, std::uint32_t digit)
      : handle(new_condition(graph.get(), value)),
        nest(add_conditional(graph.get(), {}, handle, cudaGraphCondTypeIf)) {
    trail.add_step(nest.bodies[0], {}, digit);
    last = trail.add_step(graph.get(), {nest.node}, 9);
  }

  Graph graph;
  cudaGraphConditionalHandle handle;
  Nest nest;
  cudaGraphNode_t last;
};
#endif

CONFORMANCE_TEST(Conditional, IfRunsWhenNonZero,
                 .promise =
                     "An IF node runs its body once if an upstream kernel set a value other than "
                     "zero, and otherwise not",
                 .source = "cudaGraphConditionalNodeType") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  expect_trails(Branching::if_only,
                {{0, 19}, {1, 129}, {2, 129}, {0, 19}, {256, 129}, {0x80000000, 129}});
#endif
}

CONFORMANCE_TEST(
    Conditional, ElseRunsWhenZero,
    .promise = "Of an IF node's two bodies exactly one runs: the second if the value is zero",
    .source = "cudaGraphConditionalNodeType") {
  NEEDS(needs::cuda(12, 8));
#if CUCONFORM_TOOLKIT_HAS(12, 8)
  expect_trails(Branching::if_else, {{0, 139}, {1, 129}, {2, 129}, {0, 139}, {0x80000000, 129}});
#endif
}

CONFORMANCE_TEST(Conditional, WhileRunsUntilZero,
                 .promise =
                     "A WHILE node repeats its body for as long as the value is not zero, inside "
                     "another loop too",
                 .source = "Programming Guide: Conditional Graph Nodes") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  expect_trails(Branching::loop, {{0, 19}, {1, 129}, {7, 122222229}, {0, 19}, {2, 1229}});
  expect_nested_loops(0, 2, 9);
  expect_nested_loops(2, 0, 119);
  expect_nested_loops(3, 2, 1221221229);
#endif
}

CONFORMANCE_TEST(Conditional, SwitchPicksOneBody,
                 .promise =
                     "A SWITCH node runs the body that its value numbers, once, and none for a "
                     "value out of range",
                 .source = "Programming Guide: Conditional Graph Nodes") {
  NEEDS(needs::cuda(12, 8));
#if CUCONFORM_TOOLKIT_HAS(12, 8)
  expect_trails(Branching::selection,
                {{0, 129}, {2, 149}, {3, 19}, {1, 139}, {256, 19}, {0xFFFFFFFF, 19}, {0, 129}});
#endif
}

CONFORMANCE_TEST(Conditional, DefaultReturnsEachLaunch,
                 .promise =
                     "With cudaGraphCondAssignDefault each launch starts from the default, "
                     "whatever the last one set",
                 .source = "Programming Guide: Conditional Graph Nodes") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  const Trail trail;
  for (const unsigned value : {0U, 1U}) {
    const DeviceBuffer<> opposite(std::vector{1 - value});
    const DefaultedIf branch(trail, value, 2);
    add_kernel(branch.graph.get(), {branch.last}, kernels::set_condition, branch.handle,
               opposite.data());
    const GraphExec exec{branch.graph};
    const Stream stream;
    for (int launch = 1; launch <= 3; ++launch) {
      EXPECT_EQ(trail.left_by(exec, stream), value == 0 ? 9U : 29U) << "launch " << launch;
    }
  }
#endif
}

CONFORMANCE_TEST(
    Conditional, UpdateChangesDefault,
    .promise = "A graph update carries over a condition's new default and its body's new arguments",
    .source = "cudaGraphExecUpdate") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  const Trail trail;
  const DefaultedIf original(trail, 0, 2);
  const GraphExec exec{original.graph};
  const Stream stream;
  EXPECT_EQ(trail.left_by(exec, stream), 9U);
  const auto trail_after_update = [&](unsigned value, std::uint32_t digit) {
    const DefaultedIf replacement(trail, value, digit);
    cudaGraphExecUpdateResultInfo info{};
    CUDA_CHECK(cudaGraphExecUpdate(exec.get(), replacement.graph.get(), &info));
    return trail.left_by(exec, stream);
  };
  EXPECT_EQ(trail_after_update(1, 2), 29U);
  EXPECT_EQ(trail_after_update(1, 3), 39U);
  EXPECT_EQ(trail_after_update(0, 3), 9U);
#endif
}

CONFORMANCE_TEST(Conditional, RestrictsItsGraph,
                 .promise =
                     "A graph with a conditional node cannot be cloned, be a child or have two "
                     "executables at once, and no body takes a host node",
                 .source = "cudaGraphNodeType, cudaConditionalNodeParams") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  Trail trail;
  const DefaultedIf branch(trail, 1, 2);
  cudaGraph_t clone{};
  EXPECT_FAILS(cudaGraphClone(&clone, branch.graph.get()));
  const Graph parent;
  cudaGraphNode_t node{};
  EXPECT_FAILS(cudaGraphAddChildGraphNode(&node, parent.get(), nullptr, 0, branch.graph.get()));

  const GraphExec exec{branch.graph};
  cudaGraphExec_t refused{};
  EXPECT_FAILS(cudaGraphInstantiate(&refused, branch.graph.get(), 0));
  const Stream stream;
  EXPECT_EQ(trail.left_by(exec, stream), 29U);

  const DefaultedIf with_host(trail, 1, 2);
  const cudaHostNodeParams step = trail.host_step(3);
  cudaError_t status =
      CUDA_CALL(cudaGraphAddHostNode(&node, with_host.nest.bodies[0], nullptr, 0, &step));
  if (status == cudaSuccess) {
    status = CUDA_CALL(cudaGraphInstantiate(&refused, with_host.graph.get(), 0));
  }
  EXPECT_FAILS(status) << "a body with a host node was instantiated";
#endif
}

// The nodes go into one body; the node's other bodies stay empty.
struct Body {
  const char* name;
  Branching branching;
  std::uint32_t value;
  std::size_t index;
  int runs;
};

constexpr std::array bodies{
    Body{"if_taken", Branching::if_only, 1, 0, 1},
    Body{"if_skipped", Branching::if_only, 0, 0, 0},
    Body{"else_taken", Branching::if_else, 0, 1, 1},
    Body{"else_skipped", Branching::if_else, 1, 1, 0},
    Body{"while_taken", Branching::loop, 3, 0, 3},
    Body{"while_skipped", Branching::loop, 0, 0, 0},
    Body{"switch_taken", Branching::selection, 1, 1, 1},
    Body{"switch_skipped", Branching::selection, 2, 1, 0},
};

CONFORMANCE_CASES(Conditional, HoldsAnyNodeCount, bodies,
                  .promise =
                      "A body with none, one or many nodes of any allowed type runs as its "
                      "condition says, and the node's dependents follow",
                  .source = "cudaConditionalNodeParams") {
  const bool has_one_body =
      param.branching == Branching::if_only || param.branching == Branching::loop;
  NEEDS(needs::cuda(12, has_one_body ? 4 : 8));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  const DeviceBuffer<> value(1);
  constexpr std::array allowed{NodeKind::kernel, NodeKind::copy, NodeKind::memset, NodeKind::child,
                               NodeKind::empty};
  expect_any_node_count_works(allowed, [&](cudaGraph_t graph, const Nodes& after) {
    cudaGraphNode_t rewind = add_kernel(graph, after, kernels::store, value.data(), param.value);
    const Nest nest = add_steered(graph, {rewind}, param.branching, value.data(), param.runs == 0);
    cudaGraph_t body = nest.bodies[param.index];
    return Placement{body, param.runs, nodes_of(body), nest.node};
  });
#endif
}

struct Values {
  const char* name;
  unsigned outer;
  unsigned inner;
};

constexpr std::array nestings{Values{"both_taken", 1, 1}, Values{"inner_skipped", 1, 0},
                              Values{"outer_skipped", 0, 1}};

CONFORMANCE_CASES(Conditional, NestsWithAnyNodeCount, nestings,
                  .promise =
                      "An IF node that is all of another's body runs none, one or many nodes only "
                      "if both are taken",
                  .source = "cudaConditionalNodeParams") {
  NEEDS(needs::cuda(12, 4));
#if CUCONFORM_TOOLKIT_HAS(12, 4)
  expect_any_node_count_works(
      std::array{NodeKind::kernel, NodeKind::memset}, [&](cudaGraph_t graph, const Nodes& after) {
        const Nest outer =
            add_conditional(graph, after, new_condition(graph, param.outer), cudaGraphCondTypeIf);
        const Nest inner = add_conditional(outer.bodies[0], {}, new_condition(graph, param.inner),
                                           cudaGraphCondTypeIf);
        return Placement{
            inner.bodies[0], static_cast<int>(param.outer * param.inner), {}, outer.node};
      });
#else
  static_cast<void>(param);
#endif
}

}  // namespace
}  // namespace cuconform
