#include "verdict/causes.hpp"

#include <gmock/gmock.h>

#include "tests/host/support/records.hpp"

namespace cuconform {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

MetricResult broken(const std::string& name, const Facts& conditions = {}) {
  MetricResult metric = metric_of(name, 100);
  metric.bound = Bound{.max = 50};
  metric.measured.conditions = conditions;
  metric.verdict = Verdict::fail;
  return metric;
}

TEST(LikelyCauses, PoorLinkExplainsOnlyWhatCrossesIt) {
  const Gpu narrow{.link = {5, 8}, .best_link = {5, 16}};
  EXPECT_THAT(likely_causes(narrow, broken(link_metric)), ElementsAre(HasSubstr("PCIe 5 x8")));
  EXPECT_THAT(likely_causes(narrow, broken(device_metric)), IsEmpty());
  EXPECT_THAT(likely_causes({.link = {3, 16}, .best_link = {5, 16}}, broken(link_metric)),
              ElementsAre(HasSubstr("generation")));
}

TEST(LikelyCauses, FullOrUnknownLinkExplainsNothing) {
  EXPECT_THAT(likely_causes({.link = {5, 16}, .best_link = {5, 16}}, broken(link_metric)),
              IsEmpty());
  EXPECT_THAT(likely_causes({.best_link = {5, 16}}, broken(link_metric)), IsEmpty());
}

TEST(LikelyCauses, ConditionsExplainTheMetricsThatTheySlow) {
  const Facts conditions{{condition::clocks_held_down, "by heat"},
                         {condition::remote_numa_node, "far"}};
  const Gpu gpu{.facts = {{condition::clocks_held_down, "by the power limit"}}};
  EXPECT_THAT(likely_causes(gpu, broken(device_metric, conditions)),
              ElementsAre(HasSubstr("heat")));
  EXPECT_THAT(likely_causes(gpu, broken(device_metric)), ElementsAre(HasSubstr("power limit")));
  EXPECT_THAT(likely_causes(gpu, broken(host_metric, conditions)), ElementsAre(HasSubstr("NUMA")));
}

TEST(LikelyCauses, MetricWithinItsBoundNeedsNone) {
  MetricResult metric = broken(link_metric);
  metric.verdict = Verdict::pass;
  EXPECT_THAT(likely_causes({.link = {5, 8}, .best_link = {5, 16}}, metric), IsEmpty());
}

}  // namespace
}  // namespace cuconform
