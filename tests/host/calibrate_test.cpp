#include "compare/calibrate.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "record/store.hpp"
#include "tests/host/support/records.hpp"
#include "tests/host/support/scratch.hpp"
#include "verdict/judge.hpp"
#include "verdict/threshold_file.hpp"

namespace cuconform {
namespace {

using testing::HasSubstr;

ThresholdFile calibrated(const std::vector<NamedRun>& runs) {
  return parse_threshold_file(calibrate(runs), "f");
}

TEST(Calibrate, OneMachineGivesATightBaseline) {
  const ThresholdFile file = calibrated({{"a", green_run()}, {"b", green_run()}});
  EXPECT_EQ(file.gpu, "Test GPU");
  EXPECT_THAT(*file.bounds.at(device_metric).max,
              testing::AllOf(testing::Gt(52), testing::Lt(52 * 1.05)));
  EXPECT_GT(*file.bounds.at(link_metric).min, 54 / 1.05);
  EXPECT_EQ(file.bounds.at(host_metric).max_relative, 88.8);
}

TEST(Calibrate, SeveralMachinesGiveAnEnvelope) {
  cuconform::Run other = green_run();
  other.gpus[0].uuid = "GPU-1";
  other.gpus[0].metrics[0] = metric_of(device_metric, 55);
  const ThresholdFile file = calibrated({{"a", green_run()}, {"b", other}});
  EXPECT_EQ(file.bounds.at(device_metric).max, 66);
  EXPECT_FALSE(file.bounds.at(host_metric).max_relative);
}

TEST(Calibrate, SpreadBetweenRunsWidensTheMargin) {
  cuconform::Run slower = green_run();
  slower.gpus[0].metrics[0] = metric_of(device_metric, 57.2);
  EXPECT_NEAR(*calibrated({{"a", green_run()}, {"b", slower}}).bounds.at(device_metric).max,
              57.2 * 1.1, 0.01);
}

TEST(Calibrate, RefusesUnfitRunsByName) {
  const auto expect_refused = [](const char* cause, void (*spoil)(cuconform::Run&)) {
    cuconform::Run run = green_run();
    spoil(run);
    judge(run);
    EXPECT_THAT([&] { calibrate({{"a", green_run()}, {"b", run}}); },
                testing::ThrowsMessage<InputError>(
                    testing::AllOf(testing::StartsWith("b: "), HasSubstr(cause))));
  };
  expect_refused("interrupted", [](auto& run) { run.finished = false; });
  expect_refused("failed Suite.Works",
                 [](auto& run) { run.gpus[0].tests[0].symptoms = {"timeout"}; });
  expect_refused("one model", [](auto& run) { run.gpus[0].name = "Other GPU"; });
  expect_refused("no usable value",
                 [](auto& run) { run.gpus[0].metrics[0].measured.fault = "expired"; });
  expect_refused("disturbed: busy", [](auto& run) {
    run.gpus[0].metrics[1].measured.interference = {{Interference::Kind::cpu, "busy"}};
  });
}

TEST(Calibrate, SharedLinkIsLeftOutOfABaseline) {
  cuconform::Run run = green_run();
  run.gpus[0].metrics[2].measured.interference = {{Interference::Kind::link, "scatter"}};
  const ThresholdFile file = calibrated({{"a", run}});
  EXPECT_FALSE(file.bounds.contains(link_metric));
  EXPECT_TRUE(file.bounds.contains(device_metric));
}

TEST(Calibrate, SteadyFigureBesideScatteringCopiesIsKept) {
  cuconform::Run run = green_run();
  run.gpus[0].metrics[2].measured.interference = {{Interference::Kind::link, "scatter"}};
  run.gpus[0].metrics.push_back(metric_of("pipeline.upload.time", 340));
  EXPECT_EQ(calibrated({{"a", run}}).bounds.at("pipeline.upload.time").max, 374);
}

TEST(Calibrate, SaysNothingOfAMetricThatNeverHasABound) {
  cuconform::Run run = green_run();
  run.gpus[0].metrics.push_back(metric_of("pipeline.upload.rate", 35));
  run.gpus[0].metrics.back().measured.interference = {{Interference::Kind::link, "scatter"}};
  EXPECT_THAT(calibrate({{"a", run}}), testing::Not(HasSubstr("pipeline.upload.rate")));
}

TEST(Calibrate, TextFromTheRecordStaysText) {
  cuconform::Run run = green_run();
  run.gpus[0].name = "GPU: #1 {x}";
  run.machine.cpu = "CPU\ngpus: 3";
  const ThresholdFile file = calibrated({{"a", run}});
  EXPECT_EQ(file.gpu, "GPU: #1 {x}");
  EXPECT_FALSE(file.gpu_count);
}

TEST(Calibrate, ReplacesAFileOnlyWhenAsked) {
  const Scratch scratch;
  save_run(green_run(), scratch.path(), IfExists::refuse);
  const std::string file = scratch.write("baseline.yaml", "mine");
  EXPECT_EQ(run_cuconform({"calibrate", scratch.path(), "-o", file}).code, 2);
  EXPECT_EQ(contents_of(file), "mine");
  EXPECT_EQ(run_cuconform({"calibrate", scratch.path(), "-o", file, "--force"}).code, 0);
  EXPECT_THAT(contents_of(file), HasSubstr("# Driver: 580.178.04"));
}

}  // namespace
}  // namespace cuconform
