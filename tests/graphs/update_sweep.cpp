#include "tests/graphs/update_sweep.hpp"

#include "fixtures/gtest/gpu_test.hpp"
#include "tests/graphs/nesting.hpp"

namespace cuconform {
namespace {

// The bench's nodes, at some place in a graph of their own.
struct PlacedWork {
  PlacedWork(UpdateBench& bench, Place place, const Work& work) {
    cudaGraph_t body = graph.get();
    if (place == Place::child || place == Place::nested_child) {
      const Nest nest = add_child_nest(body, {});
      child = nest.node;
      body = place == Place::child ? nest.bodies[0] : add_child_nest(nest.bodies[0], {}).bodies[0];
    }
#if CUCONFORM_TOOLKIT_HAS(12, 4)
    if (place == Place::if_body) {
      body = add_conditional(body, {}, new_condition(body, 1), cudaGraphCondTypeIf).bodies[0];
    }
#endif
    nodes = bench.add_to(body, work);
  }

  Graph graph;
  // The outermost, if there is one.
  cudaGraphNode_t child = nullptr;
  WorkNodes nodes{};
};

cudaError_t update(UpdateBench& bench, const Sweep& sweep, const GraphExec& exec,
                   const PlacedWork& original, const Work& work, Part part) {
  if (sweep.method == Method::by_node && original.child == nullptr) {
    return bench.set_node(exec, original.nodes, work, part);
  }
  const PlacedWork replacement(bench, sweep.place, work);
  if (sweep.method == Method::by_node) {
    return CUDA_CALL(cudaGraphExecChildGraphNodeSetParams(exec.get(), original.child,
                                                          graph_inside(replacement.child)));
  }
  cudaGraphExecUpdateResultInfo info{};
  return CUDA_CALL(cudaGraphExecUpdate(exec.get(), replacement.graph.get(), &info));
}

Change change_of(const char* name, Part part, void (*edit)(Work&), const Work& before = {}) {
  Change change{name, before, before, part};
  edit(change.after);
  return change;
}

}  // namespace

std::vector<Change> promised_changes() {
  const Work two_dimensional{.fill_height = 3};
  const Work upload{.copy_from_host = true};
  return {
      change_of("function", Part::kernel, [](Work& work) { work.twin_kernel = true; }),
      change_of("grid x", Part::kernel, [](Work& work) { work.shape.grid.x = 300; }),
      change_of("grid y", Part::kernel, [](Work& work) { work.shape.grid.y = 1; }),
      change_of("grid z", Part::kernel, [](Work& work) { work.shape.grid.z = 3; }),
      change_of("block x", Part::kernel, [](Work& work) { work.shape.block.x = 128; }),
      change_of("block y", Part::kernel, [](Work& work) { work.shape.block.y = 1; }),
      change_of("block z", Part::kernel, [](Work& work) { work.shape.block.z = 3; }),
      change_of("shared memory", Part::kernel, [](Work& work) { work.shape.shared_bytes = 32768; }),
      change_of("value argument", Part::kernel, [](Work& work) { work.argument = 8; }),
      change_of("pointer argument", Part::kernel, [](Work& work) { work.report_slot = 1; }),
      change_of("copy source", Part::copy, [](Work& work) { work.copy_source = 1; }),
      change_of("copy target", Part::copy, [](Work& work) { work.copy_target = 1; }),
      change_of(
          "upload source", Part::copy, [](Work& work) { work.copy_source = 1; }, upload),
      change_of(
          "upload target", Part::copy, [](Work& work) { work.copy_target = 1; }, upload),
      change_of("memset address", Part::fill, [](Work& work) { work.fill_slot = 1; }),
      change_of("memset value", Part::fill, [](Work& work) { work.fill_value = 0x12345678; }),
      change_of(
          "2D memset address", Part::fill, [](Work& work) { work.fill_slot = 1; }, two_dimensional),
      change_of(
          "2D memset value", Part::fill, [](Work& work) { work.fill_value = 0x12345678; },
          two_dimensional),
      change_of("host function", Part::host, [](Work& work) { work.twin_callback = true; }),
      change_of("host data", Part::host, [](Work& work) { work.callback_slot = 1; }),
  };
}

std::vector<Change> refusable_changes() {
  const Work two_dimensional{.fill_height = 3};
  return {
      change_of("shorter copy", Part::copy, [](Work& work) { work.copy_words = 3; }),
      change_of("longer copy", Part::copy, [](Work& work) { work.copy_words = 2000; }),
      change_of("copy from the host", Part::copy, [](Work& work) { work.copy_from_host = true; }),
      change_of("narrower memset", Part::fill, [](Work& work) { work.fill_width = 3; }),
      change_of("wider memset", Part::fill, [](Work& work) { work.fill_width = 250; }),
      change_of("memset of bytes", Part::fill, [](Work& work) { work.fill_element = 1; }),
      change_of("memset of more rows", Part::fill, [](Work& work) { work.fill_height = 3; }),
      change_of(
          "narrower 2D memset", Part::fill, [](Work& work) { work.fill_width = 3; },
          two_dimensional),
      // A kernel cannot see its priority, so the argument shows whether the update arrived.
      {"priority", {.priority = 0}, {.argument = 8, .priority = -1}},
  };
}

void expect_change_applies(UpdateBench& bench, const Sweep& sweep, Moment moment, Change change) {
  const bool launched = moment == Moment::after_a_launch;
  SCOPED_TRACE(testing::Message() << change.name
                                  << (launched ? ", after a launch" : ", before any launch"));
  change.before.has_host_node = change.after.has_host_node = sweep.place != Place::if_body;
  const PlacedWork original(bench, sweep.place, change.before);
  const GraphExec exec{original.graph};
  const Work* current = &change.before;
  const auto expect_update_to = [&](const Work& work, const char* direction) {
    const cudaError_t status = update(bench, sweep, exec, original, work, change.part);
    cudaGetLastError();
    if (status == cudaSuccess) {
      current = &work;
    } else if (sweep.refusal == Refusal::fails) {
      EXPECT_STATUS(status, cudaSuccess) << direction;
    }
    EXPECT_TRUE(bench.runs(exec, *current))
        << direction << " returned " << cudaGetErrorName(status);
  };

  if (launched) {
    EXPECT_TRUE(bench.runs(exec, change.before)) << "before the update";
  }
  expect_update_to(change.after, "the update");
  if (launched) {
    expect_update_to(change.before, "the update back");
  }
}

void expect_changes_apply(const Sweep& sweep, std::span<const Change> changes) {
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  UpdateBench bench;
  for (const Change& change : changes) {
    for (const Moment moment : {Moment::before_any_launch, Moment::after_a_launch}) {
      if (result.total_part_count() < 10) {
        expect_change_applies(bench, sweep, moment, change);
      }
    }
  }
}

}  // namespace cuconform
