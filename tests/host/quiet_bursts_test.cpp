#include "fixtures/workloads/quiet_bursts.hpp"

#include <gtest/gtest.h>

namespace cuconform {
namespace {

TEST(QuietBursts, KeepsOnlyThoseThatBeganAndEndedQuiet) {
  QuietBursts bursts;
  bursts.see(30);
  bursts.offer({{}, 31, 36});
  bursts.offer({{}, 31, 45});
  bursts.offer({{}, 45, 31});
  ASSERT_EQ(bursts.kept().size(), 1U);
  EXPECT_EQ(bursts.kept()[0].reference_after, 36);
}

TEST(QuietBursts, LateQuietCoreDropsWhatWasTakenForQuiet) {
  QuietBursts bursts;
  bursts.offer({{{"call", 190}}, 45, 47});
  bursts.offer({{{"call", 100}}, 32, 31});
  ASSERT_EQ(bursts.kept().size(), 1U);
  EXPECT_EQ(bursts.kept()[0].values.at("call"), 100);
}

TEST(QuietBursts, SlowCallOnAQuietCoreIsKept) {
  QuietBursts bursts;
  bursts.offer({{{"call", 100}}, 31, 31});
  bursts.offer({{{"call", 900}}, 31, 31});
  EXPECT_EQ(bursts.kept().size(), 2U);
}

}  // namespace
}  // namespace cuconform
