// The whole product of choices, for as long as the soak allows. The shares add up to under a third.
#include <fmt/format.h>

#include <chrono>
#include <cstdio>

#include "base/environment.hpp"
#include "fixtures/sparse/agreement.hpp"
#include "fixtures/sparse/model/edges.hpp"
#include "tests/sparse/sweep.hpp"

namespace cuconform::sparse {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint32_t seed = 1;
constexpr std::chrono::seconds progress_interval{10};

// Takes one case from each space in turn.
class Tour {
 public:
  Tour(const Agreement& agreement, Space (*variant)(const Space&)) {
    for (const Space& space : catalogue()) {
      if (const Space changed = variant(space); !lack_of(form_of(changed))) {
        legs_.push_back({changed, agreement.documented(changed), {changed.extents(), seed}});
      }
    }
  }

  // False once every space is used up.
  bool run_next(sweep::Sweep& sweep) {
    // One point a turn, so that a space with little to run cannot hold up the others.
    for (std::size_t used_up = 0; used_up < legs_.size(); ++used_up) {
      auto& [space, documented, walk] = legs_[turn_++ % legs_.size()];
      if (const std::optional<Point> point = walk.next()) {
        for (const std::string& route :
             documented(*point) ? space.routes : std::vector<std::string>()) {
          sweep.run(space.at(*point, route));
          ++cases_;
        }
        return true;
      }
    }
    return false;
  }

  int cases() const { return cases_; }

  void print_progress(const char* what) const {
    std::uint64_t visited = 0;
    std::uint64_t size = 0;
    std::size_t finished = 0;
    for (const auto& [space, documented, walk] : legs_) {
      visited += walk.visited();
      size += walk.size();
      finished += walk.visited() == walk.size() ? 1 : 0;
    }
    fmt::print(
        "progress: cuSPARSE {}: {} cases; through {} of {} combinations, valid or "
        "not ({:.2g}%, seed {}); {} of {} spaces complete\n",
        what, cases_, visited, size,
        100.0 * static_cast<double>(visited) / static_cast<double>(size), seed, finished,
        legs_.size());
    std::fflush(stdout);
  }

 private:
  struct Leg {
    Space space;
    sweep::Allowed documented;
    sweep::ProductWalk walk;
  };

  std::vector<Leg> legs_;
  std::size_t turn_ = 0;
  int cases_ = 0;
};

void soak(const char* what, double share, Space (*variant)(const Space&)) {
  const std::chrono::duration<double> allowed{share * soak_seconds()};
  const auto start = Clock::now();
  auto reported = start;
  Agreement agreement;
  sweep::Sweep sweep(agreement, current_stack());
  Tour tour{agreement, variant};
  while (tour.run_next(sweep) && sweep.can_go_on() &&
         (tour.cases() == 0 || Clock::now() - start < allowed)) {
    if (Clock::now() - reported > progress_interval) {
      reported = Clock::now();
      tour.print_progress(what);
    }
  }
  sweep.finish();
  tour.print_progress(what);
}

SOAK_TEST(SparseSoak, AllChoicesAgree,
          .promise = "Each routine agrees with the host in any documented combination of choices",
          .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  soak("choices", 0.13, [](const Space& space) { return space; });
}

SOAK_TEST(SparseSoak, RoundSizesAgree,
          .promise = "Any combination of choices agrees at sizes around powers of two",
          .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  soak("round sizes", 0.03, at_round_sizes);
}

SOAK_TEST(SparseSoak, ZeroSizesAgree,
          .promise = "Any combination of choices agrees when dimensions are 0",
          .source = "CUDA 13.0 Update 1 release notes: cuSPARSE", .sweep = true) {
  soak("zero sizes", 0.01, at_zero_sizes);
}

SOAK_TEST(
    SparseSoak, MisalignedArraysAgree,
    .promise = "Any combination of choices agrees when an array is aligned only to its elements",
    .source = "cusparseCreateCsr, cusparseCreateDnMat and their like", .sweep = true) {
  soak("misaligned arrays", 0.03, off_alignment);
}

SOAK_TEST(
    SparseSoak, HugeSizesAgree,
    .promise = "Any combination of choices agrees around 65,535 x 16 and x 32 rows or columns",
    .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  soak("huge sizes", 0.11, [](const Space& space) {
    return at_long_sizes(
        space, {16 * grid_limit, 16 * grid_limit + 1, 32 * grid_limit, 32 * grid_limit + 1});
  });
}

}  // namespace
}  // namespace cuconform::sparse
