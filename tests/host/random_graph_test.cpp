// The random graphs are only worth running if their result depends on every edge, and on no order
// that the edges leave open.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>

#include "base/errors.hpp"
#include "fixtures/dags/model/random_dag.hpp"
#include "fixtures/dags/model/reference.hpp"
#include "fixtures/dags/model/shapes.hpp"

namespace cuconform {
namespace {

constexpr std::uint64_t seeds = 60;

std::vector<std::uint32_t> result_of(const Dag& dag) {
  Model model;
  model.run(dag);
  return model.words();
}

// The nodes in an order that their edges allow. Of those that are ready, the lowest rank goes
// first.
Dag scheduled(const Dag& dag, const std::vector<std::uint64_t>& rank) {
  Dag order;
  std::vector<bool> done(dag.size());
  while (order.size() < dag.size()) {
    std::size_t next = dag.size();
    for (std::size_t i = 0; i < dag.size(); ++i) {
      const bool ready = !done[i] && std::ranges::all_of(dag[i].after, [&](std::size_t from) {
        return done[from];
      });
      if (ready && (next == dag.size() || rank[i] < rank[next])) {
        next = i;
      }
    }
    done.at(next) = true;
    order.push_back(dag[next]);
  }
  return order;
}

Dag shuffled(Dag dag, std::mt19937_64& random) {
  std::vector<std::uint64_t> rank;
  for (DagNode& node : dag) {
    node.body = shuffled(node.body, random);
    rank.push_back(random());
  }
  return scheduled(dag, rank);
}

void rank_with_ancestors(const Dag& dag, std::size_t node, std::uint64_t value,
                         std::vector<std::uint64_t>& rank) {
  if (rank[node] > value) {
    rank[node] = value;
    for (const std::size_t from : dag[node].after) {
      rank_with_ancestors(dag, from, value, rank);
    }
  }
}

// Without its edge from `from`, `to` runs just before `from`, and all else keeps its order. An
// empty `to` takes what depends on it along; an empty `from` holds back what it depends on.
Dag with_edge_broken(Dag dag, std::size_t from, std::size_t to) {
  std::erase(dag[to].after, from);
  std::vector<std::uint64_t> rank(dag.size(), 2);
  if (dag[to].kind == NodeKind::empty) {
    rank.assign(dag.size(), 0);
    rank[from] = 1;
    return scheduled(dag, rank);
  }
  rank_with_ancestors(dag, to, 1, rank);
  if (dag[from].kind != NodeKind::empty) {
    for (const std::size_t earlier : dag[from].after) {
      rank_with_ancestors(dag, earlier, 0, rank);
    }
  }
  return scheduled(dag, rank);
}

// `part` is `whole`, or the body of a child within it.
void expect_each_edge_matters(const Dag& whole, Dag& part,
                              const std::vector<std::uint32_t>& right) {
  const Dag intact = part;
  for (std::size_t to = 0; to < intact.size(); ++to) {
    for (const std::size_t from : intact[to].after) {
      part = with_edge_broken(intact, from, to);
      EXPECT_FALSE(result_of(whole) == right) << "edge " << from << " -> " << to << " of\n"
                                              << to_dot(intact);
    }
    part = intact;
    expect_each_edge_matters(whole, part[to].body, right);
  }
}

void expect_no_race(const Dag& dag) {
  std::mt19937_64 random(dag.size());
  for (int attempt = 0; attempt < 10; ++attempt) {
    ASSERT_TRUE(result_of(shuffled(dag, random)) == result_of(dag)) << to_dot(dag);
  }
}

TEST(RandomGraph, BreakingAnyEdgeChangesTheResult) {
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    SCOPED_TRACE(seed);
    Dag dag = random_dag(seed);
    expect_each_edge_matters(dag, dag, result_of(dag));
  }
}

TEST(RandomGraph, EveryAllowedOrderGivesTheSameResult) {
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    SCOPED_TRACE(seed);
    expect_no_race(random_dag(seed));
  }
}

TEST(RandomGraph, JoinsEveryKindToEveryOther) {
  std::set<std::pair<NodeKind, NodeKind>> joined;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const Dag dag = random_dag(seed);
    for (const DagNode& node : dag) {
      for (const std::size_t from : node.after) {
        joined.emplace(dag[from].kind, node.kind);
      }
    }
  }
  // Of the 36 pairs, host and memset nodes share no cell; no memset or empty node follows its like.
  EXPECT_EQ(joined.size(), 32U);
}

TEST(RandomGraph, DependsOnTheSeedAlone) {
  EXPECT_TRUE(result_of(random_dag(7)) == result_of(random_dag(7)));
  EXPECT_FALSE(result_of(random_dag(7)) == result_of(random_dag(8)));
  EXPECT_FALSE(result_of(random_dag(7)) == result_of(with_other_values(random_dag(7))));
}

TEST(RandomGraph, SeedComesFromTheEnvironment) {
  setenv("CUCONFORM_SEED", "18446744073709551615", 1);
  EXPECT_EQ(first_seed(), UINT64_MAX);
  for (const char* bad : {"x", "-1", "1.5", "18446744073709551616"}) {
    setenv("CUCONFORM_SEED", bad, 1);
    EXPECT_THROW(first_seed(), InputError) << bad;
  }
  unsetenv("CUCONFORM_SEED");
  EXPECT_EQ(first_seed(), 1U);
}

TEST(RandomGraph, DotHasNodesEdgesAndChildren) {
  const DagNode copy{.kind = NodeKind::copy, .target = 1, .sources = only_cell(33)};
  EXPECT_EQ(to_dot({copy, {.kind = NodeKind::child, .body = {DagNode{}}, .after = {0}}}),
            R"(digraph {
n_0 [label="copy\nwrites 1\nreads 33"];
n_1 [label="child"];
n_0 -> n_1;
subgraph cluster_n_1 {
n_1;
n_1_0 [label="empty"];
}
}
)");
}

TEST(ShapedGraph, HasNoRaceAndNeedsEveryEdge) {
  for (const NodeKind kind :
       {NodeKind::kernel, NodeKind::host, NodeKind::copy, NodeKind::memset, NodeKind::child}) {
    SCOPED_TRACE(name_of(kind));
    Dag diamond = shaped_dag(kind, {.width = 15, .length = 3, .entry = true, .exit = true});
    expect_no_race(diamond);
    expect_each_edge_matters(diamond, diamond, result_of(diamond));
  }
}

}  // namespace
}  // namespace cuconform
