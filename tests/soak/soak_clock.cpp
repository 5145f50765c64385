#include "tests/soak/soak_clock.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/environment.hpp"

namespace cuconform {
namespace {

// The watchdog counts its own ticks, so time that the whole process spends suspended is no stall.
constexpr std::chrono::milliseconds tick{100};
constexpr int ticks_a_report = 100;
constexpr int stall_seconds = 20;
constexpr auto ticks_a_stall = std::chrono::seconds(stall_seconds) / tick;

std::string running_test() {
  const testing::TestInfo& info = *testing::UnitTest::GetInstance()->current_test_info();
  return fmt::format("{}.{}", info.test_suite_name(), info.name());
}

}  // namespace

SoakClock::SoakClock(double share, std::string unit)
    : test_(running_test()),
      unit_(std::move(unit)),
      duration_(share * soak_seconds()),
      watchdog_([this](const std::stop_token& stop) { watch(stop); }) {}

double SoakClock::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void SoakClock::idle_for(std::chrono::duration<double> spell) {
  idle_ = true;
  std::this_thread::sleep_for(spell);
  idle_ = false;
}

void SoakClock::watch(const std::stop_token& stop) const {
  const auto report = [&] {
    fmt::print("progress: {}: {:.0f} of {:.0f} s, {} {}\n", test_, elapsed_seconds(), duration_,
               steps_.load(), unit_);
    std::fflush(stdout);
  };
  std::uint64_t seen = 0;
  int quiet_ticks = 0;
  for (int ticks = 1; !stop.stop_requested(); ++ticks) {
    std::this_thread::sleep_for(tick);
    const std::uint64_t steps = steps_;
    quiet_ticks = std::exchange(seen, steps) != steps || idle_ ? 0 : quiet_ticks + 1;
    if (quiet_ticks >= ticks_a_stall) {
      ADD_FAILURE() << fmt::format("{} stalled: no work has completed for {} s, after {} {}", test_,
                                   stall_seconds, steps, unit_);
      std::fflush(nullptr);
      std::_Exit(EXIT_FAILURE);
    }
    if (ticks % ticks_a_report == 0) {
      report();
    }
  }
  report();
}

}  // namespace cuconform
