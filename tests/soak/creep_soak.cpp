#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>
#include <stdexcept>
#include <vector>

#include "fixtures/cuda/timers.hpp"
#include "fixtures/dags/dag_runner.hpp"
#include "fixtures/dags/model/shapes.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/soak/creep.hpp"
#include "tests/soak/soak_clock.hpp"

namespace cuconform {
namespace {

// One turn does what a framework does all day, and gives back all that it took.
class Churn {
 public:
  // Returns the time of one launch call of the executable that lives throughout.
  double turn() {
    const Graph captured = Graph::captured(stream_.get(), [&] { runner_.enqueue(dag_, stream_); });
    const GraphExec fresh{clone_of(captured)};
    runner_.replay(dag_, stream_, 1, fresh);

    cudaGraphExecUpdateResultInfo info{};
    CUDA_CHECK(cudaGraphExecUpdate(lasting_.get(), runner_.build(dag_).get(), &info));
    runner_.replay(dag_, stream_, 1, lasting_);
    stream_.synchronize();

    const double launch_time =
        host_time([&] { CUDA_CHECK(cudaGraphLaunch(lasting_.get(), stream_.get())); });
    runner_.expect_run(dag_);
    stream_.synchronize();
    return launch_time;
  }

  const DagRunner& runner() const { return runner_; }

 private:
  DagRunner runner_;
  Dag dag_ = shaped_dag(NodeKind::copy, {.width = 4, .length = 4, .entry = true, .exit = true});
  GraphExec lasting_{runner_.build(dag_)};
  Stream stream_;
};

struct MemoryUse {
  // By all processes.
  double device;
  double host;
};

MemoryUse memory_in_use() {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&free, &total));
  double pages = 0;
  double resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages >> resident_pages)) {
    throw std::runtime_error("cannot read /proc/self/statm");
  }
  return {static_cast<double>(total - free),
          resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE))};
}

// Returns a launch time that a busy host hardly moves: the tenth percentile. Only the last turns
// are kept, or the test's own memory would grow.
double work_for(double seconds, Churn& churn, SoakClock& clock) {
  constexpr std::size_t kept = 1000;
  std::vector<double> times;
  const Stopwatch stopwatch;
  std::size_t turns = 0;
  do {
    times.resize(std::min(turns + 1, kept));
    times[turns++ % kept] = churn.turn();
    clock.step();
  } while (stopwatch.elapsed() < seconds * 1e6);
  return quantile(times, 0.1);
}

void expect_no_leak(const char* which, const std::vector<Growth>& windows) {
  std::string figures;
  for (const Growth& window : windows) {
    figures += fmt::format(" {:.0f}/{:.0f}", window.working / 1024, window.idle / 1024);
  }
  EXPECT_LE(steady_growth(windows), most_bytes_a_window)
      << which << " memory grows. KiB gained at work/when idle, in each window:" << figures;
}

SOAK_TEST(CreepSoak, MemoryAndLaunchTimeStayLevel,
          .promise =
              "Capturing, cloning, instantiating, updating, launching and destroying graphs leaks "
              "no device or host memory, and launches get no slower",
          .source = "cudaGraphDestroy, cudaGraphExecDestroy") {
  constexpr int windows = 16;
  constexpr int warm_up_windows = 4;
  SoakClock clock(soak_share::creep, "turns");
  // Each measured window is followed by an idle one.
  const double window_seconds = clock.duration_seconds() / (warm_up_windows + 2 * windows);
  Churn churn;
  work_for(warm_up_windows * window_seconds, churn, clock);

  std::vector<Growth> device;
  std::vector<Growth> host;
  std::vector<double> launch_times;
  for (int window = 0; window < windows; ++window) {
    const Stopwatch stopwatch;
    const MemoryUse before = memory_in_use();
    launch_times.push_back(work_for(window_seconds, churn, clock));
    const MemoryUse after = memory_in_use();
    clock.idle_for(std::chrono::duration<double, std::micro>(stopwatch.elapsed()));
    const MemoryUse rested = memory_in_use();
    device.push_back({after.device - before.device, rested.device - after.device});
    host.push_back({after.host - before.host, rested.host - after.host});
    ASSERT_TRUE(churn.runner().matches_model());
  }
  expect_no_leak("device", device);
  expect_no_leak("host", host);
  EXPECT_LE(lasting_slowdown(launch_times), most_slowdown) << fmt::format(
      "microseconds a launch call, in each window: {:.1f}", fmt::join(launch_times, " "));
}

}  // namespace
}  // namespace cuconform
