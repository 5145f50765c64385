#include "tests/sparse/sweep.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <string_view>

#include "fixtures/harness/listener.hpp"
#include "tests/sparse/known_faults.hpp"

namespace cuconform::sparse {
namespace {

// While it lives, a crash names the case before it ends the process.
class CrashNote {
 public:
  explicit CrashNote(const std::string& what) : text_("crashed in " + what + "\n") {
    current = text_;
    struct sigaction action{};
    action.sa_handler = say_and_raise;
    action.sa_flags = SA_RESETHAND;
    for (std::size_t i = 0; i < signals.size(); ++i) {
      ::sigaction(signals[i], &action, &before_[i]);
    }
  }
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

  ~CrashNote() {
    for (std::size_t i = 0; i < signals.size(); ++i) {
      ::sigaction(signals[i], &before_[i], nullptr);
    }
  }

 private:
  static void say_and_raise(int signal) {
    [[maybe_unused]] const auto written = ::write(STDERR_FILENO, current.data(), current.size());
    std::raise(signal);
  }

  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
  static inline std::string_view current;
  std::string text_;
  std::array<struct sigaction, signals.size()> before_{};
};

bool is_swept(const Case& each, const Platform& platform) {
  return is_documented(each, platform) && ways_to_sweep(each, platform);
}

std::string version_text(int version) {
  return fmt::format("{}.{}.{}", version / 1000, version / 100 % 10, version % 100);
}

}  // namespace

Lack lack_of(const Space& space) {
  if (const int version = current_platform().callable; version < space.since) {
    return fmt::format("needs cuSPARSE {}; this has {}", version_text(space.since),
                       version_text(version));
  }
  return needs::compute_capability(space.capability / 10, space.capability % 10);
}

Lack lack_of_sound_cases(const Space& space) {
  const Platform platform = current_platform();
  const auto admitted = [&](const Point& point) { return is_swept(space.at(point), platform); };
  if (cover(space.extents(), Coverage::each_choice, admitted, 1).empty()) {
    return fmt::format("cuSPARSE {} has a known fault in every case",
                       version_text(platform.library));
  }
  return std::nullopt;
}

// The heap keeps what is freed. Otherwise each large case gets new pages, and in a virtual machine
// their faults take about as long as its reference does.
Sweep::Sweep() {
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, -1);
}

bool Sweep::admits(const Case& each) const { return is_swept(each, platform_); }

void Sweep::run(const Space& space, const Point& point) {
  run(space, point, ways_to_sweep(space.at(point), platform_).value());
}

void Sweep::run(const Space& space, const Point& point, Ways ways) {
  const std::string choices = space.describe(point);
  try {
    const CrashNote note{choices};
    check_agreement(rig_, space.at(point), ways);
  } catch (const Failure& failure) {
    ++failures_;
    // A kernel's fault may reach the library first, which then reports it under a name of its own.
    const cudaError_t state = cudaDeviceSynchronize();
    cudaGetLastError();
    context_lost_ = state != cudaSuccess;
    const std::string symptom = context_lost_ ? cudaGetErrorName(state) : failure.symptom();
    name_next_failure(symptom);
    ADD_FAILURE_AT(nullptr, -1) << fmt::format(
        "{} -> {}: {}{}", choices, symptom, failure.what(),
        context_lost_ ? "; the context is lost, so the sweep ends here" : "");
  }
}

void expect_agreement(const std::vector<Space>& spaces, Coverage coverage) {
  Sweep sweep;
  int cases = 0;
  for (const Space& space : spaces) {
    if (lack_of(space)) {
      continue;
    }
    const auto admitted = [&](const Point& point) { return sweep.admits(space.at(point)); };
    for (const Point& point : cover(space.extents(), coverage, admitted, 1)) {
      if (sweep.can_go_on()) {
        sweep.run(space, point);
        ++cases;
      }
    }
  }
  EXPECT_GT(cases, 0) << "no case is left to run";
  if (sweep.failures() > 0) {
    fmt::print("{} of the {} cases run failed\n", sweep.failures(), cases);
  }
}

std::vector<Space> spaces_named(const std::vector<const char*>& names, const char* choices) {
  std::vector<Space> spaces;
  spaces.reserve(names.size());
  for (const char* name : names) {
    spaces.push_back(space_named(name).only(choices));
  }
  return spaces;
}

}  // namespace cuconform::sparse
