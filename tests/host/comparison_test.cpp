#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "compare/compare.hpp"
#include "metrics/estimate.hpp"
#include "tests/host/support/records.hpp"
#include "verdict/judge.hpp"

namespace cuconform {
namespace {

class Comparing : public testing::Test {
 protected:
  Comparison result() {
    judge(before);
    judge(after);
    return compare(before, after, "before");
  }

  void measure(const std::string& name, double value) {
    find_named(now.metrics, name)->measured = metric_of(name, value).measured;
  }

  static void sample(Gpu& gpu, const std::string& name, const std::vector<double>& samples,
                     const std::vector<double>& reference = {}) {
    find_named(gpu.metrics, name)->measured = estimate(*find_metric(name), samples, reference);
  }

  // The metric's samples are all alike, and so are the CPU's.
  static void take(Gpu& gpu, double value, double reference,
                   const std::string& name = host_metric) {
    sample(gpu, name, std::vector(48, value), std::vector(48, reference));
  }

  // The host metric's 48 samples rise evenly, on a CPU of one speed.
  static void spread(Gpu& gpu, double fastest, double slowest) {
    std::vector<double> samples(48);
    for (int i = 0; i < 48; ++i) {
      samples[i] = std::lerp(fastest, slowest, i / 47.0);
    }
    sample(gpu, host_metric, samples, std::vector(48, 50.0));
  }

  cuconform::Run before = green_run();
  cuconform::Run after = green_run();
  Gpu& then = before.gpus[0];
  Gpu& now = after.gpus[0];
};

TEST_F(Comparing, ChangedFactsAloneAreNoRegression) {
  after.machine.driver = "590.1";
  after.machine.facts["build"] = "GNU 13.4.0, Release, portable";
  now.facts["vbios"] = "96.00";
  const Comparison comparison = result();
  EXPECT_EQ(comparison.exit_code, ExitCode::pass);
  EXPECT_EQ(comparison.facts.at(0).after, "590.1");
  EXPECT_EQ(comparison.facts.at(1).name, "build");
  EXPECT_EQ(comparison.gpus.at(0).facts.at(0).name, "VBIOS");
}

TEST_F(Comparing, SmallRegressionsFailLargestFirst) {
  measure(device_metric, 52 * 1.05);
  measure(host_metric, 80 * 1.25);
  measure(link_metric, 54 / 1.06);
  const Comparison comparison = result();
  EXPECT_EQ(comparison.exit_code, ExitCode::fail);
  std::vector<std::string> failed;
  for (const MetricChange& change : comparison.gpus.at(0).metrics) {
    failed.push_back(change.verdict == Verdict::fail ? change.name : "");
  }
  EXPECT_THAT(failed, testing::ElementsAre(host_metric, link_metric, device_metric));
}

TEST_F(Comparing, ImprovementPassesAndIsMarked) {
  measure(device_metric, 40);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  EXPECT_TRUE(result().gpus.at(0).metrics.at(0).improved());
}

TEST_F(Comparing, OtherHardwareGetsAnEnvelope) {
  now.uuid = "GPU-1";
  measure(device_metric, 52 * 1.1);
  EXPECT_EQ(result().gpus.at(0).fit, Fit::envelope);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  measure(device_metric, 52 * 1.25);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, VanishedMetricFails) {
  now.metrics.pop_back();
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, VanishedTestIsNoPass) {
  now.tests.erase(now.tests.begin());
  after.complete = false;
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive) << "a filter left it out";
  after.declarations.erase(after.declarations.begin());
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, VanishedGpuFails) {
  before.gpus.push_back(before.gpus[0]);
  before.gpus[1].uuid = "GPU-1";
  EXPECT_TRUE(result().gpus.at(1).vanished);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, PassThatBecomesKnownIssueOrUnsupportedFails) {
  now.tests[0].unsupported = "the attribute is 0";
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  now.tests[0] = {
      .name = "Suite.Works", .symptoms = {"SIGSEGV"}, .known_issue = KnownIssueMatch{"SIGSEGV"}};
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  then.tests[0] = now.tests[0];
  EXPECT_EQ(result().exit_code, ExitCode::pass);
}

TEST_F(Comparing, KnownIssueMayShowAnyListedSymptomButNoOther) {
  then.tests[0] = {
      .name = "Suite.Works", .symptoms = {"SIGSEGV"}, .known_issue = KnownIssueMatch{"SIGSEGV"}};
  now.tests[0] = {
      .name = "Suite.Works", .symptoms = {"SIGBUS"}, .known_issue = KnownIssueMatch{"SIGBUS"}};
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  now.tests[0].symptoms = {"timeout"};
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, SlowerCallOnAMuchSlowerCpuIsInconclusive) {
  const std::string on_any_core = "graph.line20.instantiate";
  then.metrics.push_back(metric_of(on_any_core, 100));
  now.metrics.push_back(metric_of(on_any_core, 100));
  take(then, 100, 32, on_any_core);
  take(now, 250, 46, on_any_core);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  take(now, 250, 34, on_any_core);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  take(now, 400, 46, on_any_core);
  EXPECT_EQ(result().exit_code, ExitCode::fail) << "no sharing costs that much";
  take(now, 190, 46, on_any_core);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
}

TEST_F(Comparing, SlowerClockOfQuietCoresExcusesOnlyItsShare) {
  take(now, 80 * 1.3, 50 * 1.3);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  take(now, 80 * 1.3 * 1.2, 50 * 1.3);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, CrowdedHostIsNeitherAnAlarmNorABaseline) {
  const auto crowd = [](Gpu& gpu) {
    take(gpu, 80 * 1.45, 50);
    find_named(gpu.metrics, host_metric)->measured.interference = {
        {Interference::Kind::cpu, "too few cores were quiet"}};
  };
  crowd(now);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  crowd(then);
  measure(host_metric, 80 * 1.25);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
}

TEST_F(Comparing, CallIsJudgedByItsFastestSamples) {
  spread(then, 100, 104);
  spread(now, 100, 170);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  spread(now, 108, 178);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive) << "such scatter reaches the fastest";
  spread(now, 120, 204);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  spread(now, 115, 119.6);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, CallJustBeyondItsMarginNeitherPassesNorFails) {
  take(now, 80 * 1.105, 50);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  take(now, 80 * 1.125, 50);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  take(now, 80 * 1.135, 50);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, ScatterOfACrowdedHostHidesNoSlowerCall) {
  spread(then, 100, 170);
  spread(now, 120, 170);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  spread(now, 105, 170);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
}

TEST_F(Comparing, FasterReferenceAloneIsNoRegression) {
  take(now, 77, 33);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  take(now, 86, 45);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, CallThatReachesTheGpuFailsOnlyIfItsRawTimeDoesToo) {
  const std::string round_trip = "roundtrip.launch_sync";
  then.metrics.push_back(metric_of(round_trip, 9));
  now.metrics.push_back(metric_of(round_trip, 9));
  take(then, 9, 68, round_trip);
  take(now, 9 * 1.09, 58, round_trip);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  take(now, 9 * 1.12, 58, round_trip);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

class ComparingOnADriftingHost : public Comparing {
 protected:
  ComparingOnADriftingHost() {
    for (Gpu* gpu : {&then, &now}) {
      gpu->metrics.push_back(metric_of(launch, 1.3));
      gpu->metrics.push_back(metric_of(witness, 3));
    }
  }

  // The second half of the witness's samples is `factor` times as slow.
  static void drift(Gpu& gpu, double factor, double slower_clock = 1) {
    std::vector samples(96, 3.0);
    std::vector reference(96, 50.0);
    std::fill_n(samples.rbegin(), 48, 3 * factor);
    std::fill_n(reference.rbegin(), 48, 50 * slower_clock);
    sample(gpu, witness, samples, reference);
  }

  static constexpr const char* launch = "graph.line100.repeat_launch_call";
  static constexpr const char* witness = "enqueue.empty_kernel.eager_call";
};

TEST_F(ComparingOnADriftingHost, LaterDriftLeavesOpenOnlyWhatItCanExplain) {
  measure(launch, 1.3 * 1.3);
  drift(now, 1.25);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  drift(now, 1.45);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  measure(launch, 1.3 * 1.65);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  measure(launch, 1.3);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
}

TEST_F(ComparingOnADriftingHost, DriftExcusesNeitherTheDeviceNorWorkOnTheHost) {
  drift(now, 1.45);
  measure(host_metric, 80 * 1.2);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  measure(host_metric, 80);
  measure(device_metric, 52 * 1.05);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(ComparingOnADriftingHost, NoisyCallIsNoWitness) {
  measure(launch, 1.3 * 1.2);
  drift(now, 1.45);
  find_named(now.metrics, witness)->name = "enqueue.empty_kernel.graph_call";
  now.metrics.push_back(metric_of(witness, 3));
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(ComparingOnADriftingHost, ChangeOfTheCoresClockIsNoDrift) {
  measure(launch, 1.3 * 1.3);
  drift(now, 1.4, 1.96);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(ComparingOnADriftingHost, EarlierDriftLeavesAPassOpenButNoFailure) {
  drift(then, 1.45);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  measure(launch, 1.3 * 1.2);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  measure(launch, 1.3 / 1.4);
  measure(witness, 3 / 1.4);
  EXPECT_EQ(result().exit_code, ExitCode::pass) << "no slow spell could hide a loss here";
}

TEST_F(Comparing, FasterEagerCallsAreNoRegressionOfTheGraph) {
  const std::string graph = "sparse.dot.device_result.graph";
  for (Gpu* gpu : {&then, &now}) {
    gpu->metrics.push_back(metric_of(graph, 3700));
    gpu->metrics.push_back(metric_of(graph + "_to_eager", 0.24));
  }
  measure(graph + "_to_eager", 0.5);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  measure(graph, 3700 * 1.8);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, SharedLinkLeavesASlowPageableCopyOpen) {
  then.metrics.push_back(metric_of("copy.h2d_pageable.8MiB", 11.6));
  now.metrics.push_back(metric_of("copy.h2d_pageable.8MiB", 4.5));
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  sample(now, link_metric, {52, 53, 54, 54, 55});
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  measure(host_metric, 80 * 1.2);
  EXPECT_EQ(result().exit_code, ExitCode::fail) << "other host metrics are not excused";
}

TEST_F(Comparing, SharedLinkLeavesOnlyTheLinksMetricsOpen) {
  then.metrics.push_back(metric_of("pipeline.serial.time", 640));
  now.metrics.push_back(metric_of("pipeline.serial.time", 750));
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  sample(now, link_metric, {52, 53, 54, 54, 55});
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  measure(device_metric, 52 * 1.05);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, OneDipInEitherRunShowsASharedLink) {
  const auto upload = [](Gpu& gpu, double rate, double lowest) {
    std::vector samples(24, rate);
    samples[8] = lowest;
    sample(gpu, link_metric, samples);
  };
  upload(then, 53, 52.2);
  upload(now, 48.8, 48.1);
  EXPECT_EQ(result().exit_code, ExitCode::fail) << "a quiet link dips this far";
  upload(then, 53, 51.5);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  upload(now, 53, 52.2);
  EXPECT_EQ(result().exit_code, ExitCode::pass);
  upload(then, 53, 52.2);
  upload(now, 48.8, 47.5);
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
}

TEST_F(Comparing, BusyHostLeavesOnlyASmallSteadyLossOpen) {
  now.metrics.push_back(metric_of("copy.both.64MiB", 101));
  measure(link_metric, 54 / 1.043);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
  sample(now, "copy.both.64MiB", {85, 87, 90, 93, 96});
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  measure(link_metric, 54 / 1.05);
  EXPECT_EQ(result().exit_code, ExitCode::fail);
}

TEST_F(Comparing, MarginThatASharedLinkWidenedHidesNoLoss) {
  sample(then, link_metric, {49, 49, 50, 53, 53});
  sample(now, link_metric, {43, 43, 43, 43, 43});
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  sample(now, link_metric, {43, 43, 43, 43, 49});
  EXPECT_EQ(result().exit_code, ExitCode::pass) << "the link can still do as much";
}

TEST_F(Comparing, DisturbedEarlierRunProvesNothing) {
  then.metrics[1].measured.interference = {{Interference::Kind::cpu, "busy"}};
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
}

// Beside another process on the GPU, a graph does not slow down once a second stream has worked.
TEST_F(Comparing, DisturbedEarlierRunIsNoBaselineForAFailure) {
  measure(device_metric, 70);
  then.metrics[0].measured.interference = {{Interference::Kind::gpu, "another process"}};
  EXPECT_EQ(result().exit_code, ExitCode::inconclusive);
  then.metrics[0].measured.interference = {{Interference::Kind::cpu, "busy"}};
  EXPECT_EQ(result().exit_code, ExitCode::fail) << "a busy CPU excuses no device time";
}

TEST_F(Comparing, BrokenRunsAreNoPass) {
  after.gpus.clear();
  after.problems = {{.kind = Problem::Kind::cuda_cannot_start}};
  EXPECT_EQ(result().exit_code, ExitCode::cuda_cannot_start);
  before.finished = false;
  EXPECT_THROW(result(), InputError);
}

}  // namespace
}  // namespace cuconform
