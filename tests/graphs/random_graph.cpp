#include <array>

#include "fixtures/dags/model/random_dag.hpp"
#include "fixtures/dags/random_trial.hpp"
#include "fixtures/gtest/gpu_test.hpp"

namespace cuconform {
namespace {

struct RouteCase {
  const char* name;
  Route route;
};

constexpr std::array routes{
    RouteCase{"eager", Route::eager}, RouteCase{"hand_built", Route::hand_built},
    RouteCase{"captured", Route::captured}, RouteCase{"cloned", Route::cloned},
    RouteCase{"updated", Route::updated}};

CONFORMANCE_CASES(RandomGraph, MatchesHostModel, routes,
                  .promise =
                      "Random graphs of kernel, copy, memset, host, child and empty nodes respect "
                      "every edge, however they are made",
                  .source = "Programming Guide: CUDA Graphs") {
  constexpr std::uint64_t graphs = 25;
  constexpr int most_failures = 5;
  RandomTrial trial;
  int failures = 0;
  for (std::uint64_t i = 0; i < graphs && failures < most_failures; ++i) {
    failures += trial.passes(first_seed() + i, param.route) ? 0 : 1;
  }
}

}  // namespace
}  // namespace cuconform
