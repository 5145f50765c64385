#include "fixtures/sweep/combinations.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

namespace cuconform::sweep {
namespace {

const Extents extents{3, 6, 2, 1, 5, 2, 4};

bool allowed(const Point& point) {
  return (point[1] != 5 || (point[0] == 0 && point[2] == 1)) && point[4] != point[6];
}

std::vector<Point> whole_walk(const Extents& over, std::uint32_t seed) {
  std::vector<Point> points;
  ProductWalk walk{over, seed};
  while (const auto point = walk.next()) {
    points.push_back(*point);
  }
  return points;
}

// As (axis, choice, axis, choice), with both axes the same for a single choice.
std::set<std::array<int, 4>> held_by(const std::vector<Point>& points, Coverage coverage) {
  std::set<std::array<int, 4>> held;
  for (const Point& point : points) {
    for (int i = 0; i < std::ssize(point); ++i) {
      for (int j = coverage == Coverage::each_pair ? 0 : i; j <= i; ++j) {
        held.insert({i, point[i], j, point[j]});
      }
    }
  }
  return held;
}

TEST(Cover, HoldsAllThatIsAllowedInFewPoints) {
  std::vector<Point> all = whole_walk(extents, 0);
  std::erase_if(all, std::not_fn(allowed));
  for (const auto& [coverage, most] :
       {std::pair{Coverage::each_choice, 8U}, {Coverage::each_pair, 50U}}) {
    const auto wanted = held_by(all, coverage);
    for (std::uint32_t seed = 1; seed <= 10; ++seed) {
      const std::vector<Point> points = cover(extents, coverage, allowed, seed);
      EXPECT_TRUE(std::ranges::all_of(points, allowed)) << seed;
      EXPECT_EQ(held_by(points, coverage), wanted) << seed;
      EXPECT_LE(points.size(), most) << seed;
    }
  }
}

TEST(Cover, FollowsItsSeed) {
  const auto with_seed = [](std::uint32_t seed) {
    return cover(extents, Coverage::each_pair, allowed, seed);
  };
  EXPECT_EQ(with_seed(1), with_seed(1));
  EXPECT_NE(with_seed(1), with_seed(2));
}

TEST(Cover, IsEmptyWhenNothingIsAllowed) {
  EXPECT_TRUE(cover({2, 2}, Coverage::each_pair, [](const Point&) { return false; }, 1).empty());
}

TEST(ProductWalk, VisitsEachPointOnce) {
  for (const auto& [over, size] : {std::pair{extents, 1440U}, {{1}, 1U}, {{2, 2}, 4U}}) {
    const std::vector<Point> points = whole_walk(over, 7);
    EXPECT_EQ(points.size(), size);
    EXPECT_EQ(std::set(points.begin(), points.end()).size(), size);
  }
}

TEST(ProductWalk, SoonHasTakenEveryChoice) {
  std::vector<Point> points = whole_walk(extents, 7);
  const auto every_choice = held_by(points, Coverage::each_choice);
  points.resize(40);
  EXPECT_EQ(held_by(points, Coverage::each_choice), every_choice);
}

}  // namespace
}  // namespace cuconform::sweep
