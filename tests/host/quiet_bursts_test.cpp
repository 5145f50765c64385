#include "fixtures/workloads/quiet_bursts.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace cuconform {
namespace {

using testing::HasSubstr;
using testing::Optional;

class SearchForQuietCores : public testing::Test {
 protected:
  void meet(int cores, double lowest, double highest) {
    for (int core = 0; core < cores; ++core) {
      bursts.see_on_arrival(std::lerp(lowest, highest, static_cast<double>(core) / cores));
    }
  }

  // As they read on a Xeon of the fifth generation.
  void meet_quiet(int cores) { meet(cores, 1.06, 1.09); }
  void meet_shared(int cores) { meet(cores, 1.68, 2.2); }

  void offer(std::size_t count, double sharing, double call = 100) {
    for (std::size_t i = 0; i < count; ++i) {
      bursts.offer({.values = {{"call", call}}, .reference = 50, .sharing = sharing});
    }
  }

  QuietBursts bursts;
};

TEST_F(SearchForQuietCores, KeepsBurstsByTheirCoreAndNeverByTheirTime) {
  meet_quiet(100);
  offer(1, 1.7, 50);
  offer(1, 1.07, 900);
  ASSERT_EQ(bursts.kept().size(), 1U);
  EXPECT_EQ(bursts.kept()[0].values.at("call"), 900);
}

TEST_F(SearchForQuietCores, BurstWithNoQuietRoundIsNoSample) {
  meet_quiet(100);
  bursts.offer({});
  EXPECT_TRUE(bursts.kept().empty());
}

TEST_F(SearchForQuietCores, LateQuietCoreDropsWhatWasTakenForQuiet) {
  meet_shared(200);
  offer(3, 1.7);
  ASSERT_EQ(bursts.kept().size(), 3U);
  meet_quiet(20);
  EXPECT_TRUE(bursts.kept().empty());
}

TEST_F(SearchForQuietCores, StrayLowReadingsDropNothing) {
  meet_quiet(100);
  offer(3, 1.07);
  meet(10, 0.1, 0.9);
  EXPECT_EQ(bursts.kept().size(), 3U);
}

TEST_F(SearchForQuietCores, StrayLowReadingsDoNotAddUpInALongSearch) {
  for (int stray = 0; stray < 100; ++stray) {
    meet_quiet(50);
    offer(1, 1.07);
    bursts.see(0.9);
  }
  EXPECT_EQ(bursts.kept().size(), 100U);
  EXPECT_EQ(bursts.doubt(), std::nullopt);
}

TEST_F(SearchForQuietCores, OneQuietCoreInAHundredWillDo) {
  meet_shared(5000);
  meet_quiet(50);
  offer(QuietBursts::enough - 1, 1.07);
  EXPECT_THAT(bursts.doubt(), Optional(HasSubstr("too few")));
  offer(1, 1.07);
  EXPECT_EQ(bursts.doubt(), std::nullopt);
}

TEST_F(SearchForQuietCores, BestOfSharedCoresDoesNotPassForQuiet) {
  meet_shared(200);
  offer(QuietBursts::enough, 1.7);
  EXPECT_THAT(bursts.doubt(), Optional(HasSubstr("every core")));
}

TEST_F(SearchForQuietCores, SettlingKeepsAnyBurstButNotSilently) {
  meet_quiet(100);
  bursts.settle();
  offer(QuietBursts::enough, 1.9);
  EXPECT_EQ(bursts.kept().size(), QuietBursts::enough);
  EXPECT_NE(bursts.doubt(), std::nullopt);
}

}  // namespace
}  // namespace cuconform
