#include "fixtures/dags/model/random_dag.hpp"
#include "fixtures/dags/random_trial.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "tests/soak/soak_clock.hpp"

namespace cuconform {
namespace {

SOAK_TEST(RandomSoak, GraphsMatchHostModel,
          .promise =
              "One random graph after another respects every edge: eager, built by hand, captured, "
              "cloned and updated",
          .source = "Programming Guide: CUDA Graphs") {
  SoakClock clock(soak_share::random_graphs, "seeds");
  RandomTrial trial;
  std::uint64_t seed = first_seed();
  do {
    for (const Route route : all_routes) {
      if (!trial.passes(seed, route)) {
        return;
      }
    }
    clock.step();
    ++seed;
  } while (!clock.is_over());
}

}  // namespace
}  // namespace cuconform
