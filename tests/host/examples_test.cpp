// Replays the recorded runs. They are also the records of format 1 that must always open.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <map>

#include "compare/calibrate.hpp"
#include "compare/compare.hpp"
#include "metrics/estimate.hpp"
#include "record/json.hpp"
#include "record/store.hpp"
#include "tests/host/support/records.hpp"
#include "tests/host/support/scratch.hpp"
#include "verdict/judge.hpp"
#include "verdict/thresholds.hpp"

namespace cuconform {
namespace {

Run example(const char* name) { return load_run(source_directory / "examples" / name); }

// Estimates a metric anew from its samples, each `factor` times as large.
void replay(Run& run, const std::string& name, double factor) {
  Measurement& measured = find_named(run.gpus.at(0).metrics, name)->measured;
  for (double& sample : measured.samples) {
    sample *= factor;
  }
  measured = estimate(*find_metric(name), measured.samples, measured.reference);
}

TEST(Examples, OpenWholeAndPassTheShippedThresholds) {
  for (const char* name : {"h100/first", "h100/second", "slowdown/before", "drift/before",
                           "drift/after", "upgrade/580", "upgrade/595"}) {
    cuconform::Run run = example(name);
    const nlohmann::json stored =
        nlohmann::json::parse(contents_of(record_path(source_directory / "examples" / name)));
    for (const nlohmann::json& change :
         nlohmann::json::diff(stored, nlohmann::json::parse(to_json_text(run)))) {
      EXPECT_EQ(change["op"], "add") << change;
    }
    Thresholds::load({build_directory}, {}).apply(run);
    judge(run);
    EXPECT_EQ(run.verdict, Verdict::pass) << name;
    EXPECT_TRUE(run.gpus.at(0).has_model_file) << name;
  }
}

TEST(Examples, RealUpgradeBringsOneFaultAndFixesAnother) {
  const Comparison comparison = compare(example("upgrade/580"), example("upgrade/595"), "");
  EXPECT_EQ(comparison.exit_code, ExitCode::fail);
  std::map<Fault::State, std::vector<std::string>> ids;
  for (const Fault& fault : comparison.gpus.at(0).faults) {
    ids[fault.state].push_back(fault.id);
  }
  EXPECT_THAT(ids[Fault::State::is_new], testing::ElementsAre("callback-in-capture-hang"));
  EXPECT_THAT(ids[Fault::State::fixed], testing::ElementsAre("cluster-update-ignored"));
}

TEST(Examples, SamplesGiveTheRecordedFigures) {
  const cuconform::Run recorded = example("h100/first");
  cuconform::Run replayed = recorded;
  for (const MetricResult& metric : recorded.gpus.at(0).metrics) {
    replay(replayed, metric.name, 1);
    const Measurement& now = find_named(replayed.gpus[0].metrics, metric.name)->measured;
    EXPECT_NEAR(*now.value / *metric.measured.value, 1, 1e-3) << metric.name;
    EXPECT_EQ(now.relative, metric.measured.relative) << metric.name;
  }
}

TEST(Examples, CleanPairOnANoisyHostRaisesNoAlarm) {
  EXPECT_EQ(compare(example("h100/first"), example("h100/second"), "").verdict, Verdict::pass);
  EXPECT_NE(compare(example("h100/second"), example("h100/first"), "").verdict, Verdict::fail);
}

TEST(Examples, SlowSpellOfTheHostIsNeitherAnAlarmNorABaseline) {
  const cuconform::Run steady = example("drift/before");
  cuconform::Run drifting = example("drift/after");
  EXPECT_EQ(compare(steady, drifting, "").verdict, Verdict::inconclusive);

  cuconform::Run regressed = steady;
  replay(regressed, "graph.line100.repeat_launch_call", 1.2);
  EXPECT_EQ(compare(drifting, regressed, "").verdict, Verdict::inconclusive);

  // This leaves no trace of the drift.
  find_named(drifting.gpus.at(0).metrics, "enqueue.empty_kernel.eager_call")->measured =
      find_named(steady.gpus.at(0).metrics, "enqueue.empty_kernel.eager_call")->measured;
  EXPECT_EQ(compare(steady, drifting, "").verdict, Verdict::fail);
}

TEST(Examples, ReplayedSlowdownsStandOutOfTheRealNoise) {
  for (const auto& [name, factor] : {std::pair{device_metric, 1.05},
                                     {host_metric, 1.2},
                                     {"roundtrip.launch_sync", 1.2},
                                     {"graph.line100.repeat_launch_call", 1.2},
                                     {"enqueue.empty_kernel.eager_call", 1.2}}) {
    cuconform::Run after = example("h100/second");
    replay(after, name, factor);
    const MetricChange worst = compare(example("h100/first"), after, "").gpus.at(0).metrics.at(0);
    EXPECT_EQ(worst.name, name);
    EXPECT_EQ(worst.verdict, Verdict::fail);
  }
}

TEST(Examples, InjectedSlowdownIsCaughtByCompareAndByABaseline) {
  cuconform::Run after = example("slowdown/after");
  const Comparison comparison = compare(example("slowdown/before"), after, "");
  EXPECT_EQ(comparison.gpus.at(0).metrics.at(0).name, device_metric);
  EXPECT_EQ(comparison.exit_code, ExitCode::fail);
  EXPECT_EQ(comparison.facts.at(0).name, "libcuda");

  const Scratch scratch;
  Thresholds::load({scratch.write("baseline.yaml", calibrate({{"", example("slowdown/before")}}))})
      .apply(after);
  judge(after);
  EXPECT_EQ(after.verdict, Verdict::fail);
}

}  // namespace
}  // namespace cuconform
