#include <array>
#include <vector>

#include "fixtures/dags/dag_runner.hpp"
#include "fixtures/dags/model/random_dag.hpp"
#include "fixtures/dags/model/shapes.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/soak/soak_clock.hpp"

namespace cuconform {
namespace {

// A graph adds one to a frame and copies it aside; a second stream downloads each such copy. The
// host only ever waits for a download that is a whole ring old, so it can run that far ahead.
class FrameLoop {
 public:
  // Odd, so that each copy ends in a partial block.
  static constexpr std::size_t words = 65'537;
  static constexpr std::size_t ring_size = 16;

  FrameLoop() : advance_(build()) {}

  void enqueue_frame(const Stream& compute) {
    const Slot& slot = ring_[queued_++ % ring_size];
    CUDA_CHECK(cudaGraphLaunch(advance_.get(), compute.get()));
    order_after(downloads_.get(), compute.get(), advanced_);
    CUDA_CHECK(cudaMemcpyAsync(slot.frame.data(), aside_.data(), aside_.bytes(),
                               cudaMemcpyDeviceToHost, downloads_.get()));
    CUDA_CHECK(cudaEventRecord(slot.arrived.get(), downloads_.get()));
  }

  // The next frame would overwrite what is being downloaded.
  void wait_for_download(const Stream& compute) const {
    CUDA_CHECK(cudaStreamWaitEvent(compute.get(), ring_[(queued_ - 1) % ring_size].arrived.get()));
  }

  std::size_t unchecked() const { return queued_ - checked_; }

  testing::AssertionResult oldest_is_right() {
    const Slot& slot = ring_[checked_++ % ring_size];
    CUDA_CHECK(cudaEventSynchronize(slot.arrived.get()));
    const auto added = static_cast<std::uint32_t>(checked_);
    return elements_match("the download", slot.frame,
                          [&](std::size_t i) { return start_[i] + added; })
           << "\nin frame " << checked_;
  }

 private:
  struct Slot {
    PinnedBuffer<> frame{words};
    Event arrived{cudaEventDisableTiming};
  };

  Graph build() const {
    Graph graph;
    cudaGraphNode_t add = add_kernel(graph.get(), {}, kernels::add_each, Shape::covering(words),
                                     frame_.data(), frame_.data(), words, 1);
    add_copy(graph.get(), {add}, aside_.data(), frame_.data(), frame_.bytes());
    return graph;
  }

  std::vector<std::uint32_t> start_ = pattern(words);
  DeviceBuffer<> frame_{start_};
  DeviceBuffer<> aside_{words};
  std::array<Slot, ring_size> ring_;
  Event advanced_{cudaEventDisableTiming};
  GraphExec advance_;
  Stream downloads_;
  std::size_t queued_ = 0;
  std::size_t checked_ = 0;
};

SOAK_TEST(ReplaySoak, KeepsOrderAndBytes,
          .promise =
              "Two graphs a step in one stream and a download in another, unsynchronised, keep "
              "their order and bytes and do not stall",
          .source = "cudaGraphLaunch") {
  constexpr int steps_a_batch = 1000;
  SoakClock clock(soak_share::replays, "steps");
  DagRunner runner;
  FrameLoop frames;
  const std::array dags{
      shaped_dag(NodeKind::kernel, {.length = 8}),
      shaped_dag(NodeKind::copy, {.width = 4, .length = 2, .entry = true, .exit = true}),
      shaped_dag(NodeKind::memset, {.width = 4, .length = 2}), random_dag(first_seed())};
  std::vector<GraphExec> execs;
  execs.reserve(dags.size());
  for (const Dag& dag : dags) {
    execs.emplace_back(runner.build(dag));
  }
  const Stream compute;

  std::size_t batch = 0;
  do {
    const std::size_t turn = batch++ % dags.size();
    SCOPED_TRACE(testing::Message() << "batch " << batch << ", with graph " << turn);
    for (int step = 0; step < steps_a_batch && (step == 0 || !clock.is_over()); ++step) {
      frames.enqueue_frame(compute);
      CUDA_CHECK(cudaGraphLaunch(execs[turn].get(), compute.get()));
      runner.expect_run(dags[turn]);
      frames.wait_for_download(compute);
      if (frames.unchecked() == FrameLoop::ring_size) {
        ASSERT_TRUE(frames.oldest_is_right());
        clock.step();
      }
    }
    compute.synchronize();
    ASSERT_TRUE(runner.matches_model());
  } while (!clock.is_over());
  while (frames.unchecked() > 0) {
    ASSERT_TRUE(frames.oldest_is_right());
  }
}

}  // namespace
}  // namespace cuconform
