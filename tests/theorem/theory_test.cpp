#include "enumerator/theorem/theory.hpp"

#include <gtest/gtest.h>

#include <random>

#include "enumerator/puzzle/component.hpp"
#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

void expect_prediction_matches_group(const Puzzle& puzzle) {
  EXPECT_EQ(theory_of(puzzle).components.get_ui() * GoalComponent(puzzle).size(), factorial(puzzle.cells()))
      << to_string(puzzle);
}

TEST(Theory, KnowsEachCaseOfWilsonsTheorem) {
  EXPECT_EQ(theory_of(Puzzle({4, 4})).components, 2);
  EXPECT_EQ(theory_of(Puzzle({4, 4}, Topology::torus)).components, 2);
  EXPECT_EQ(theory_of(Puzzle({3, 3}, Topology::cylinder)).components, 1);
  EXPECT_EQ(theory_of(Puzzle({1, 7}, Topology::cylinder)).components, 120);
  EXPECT_EQ(theory_of(theta_zero()).components, 6);
  EXPECT_EQ(theory_of(Puzzle({1, 7})).components, 720);
}

TEST(Theory, AMobiusBoardIsNotAlwaysSolvable) {
  EXPECT_EQ(theory_of(Puzzle({4, 4}, Topology::mobius)).components, 1);
  EXPECT_EQ(theory_of(Puzzle({2, 3}, Topology::mobius)).components, 2);
}

TEST(Theory, MatchesTheGroupOnEveryBoard) {
  for (const Puzzle& puzzle : boards_up_to(max_cells)) {
    expect_prediction_matches_group(puzzle);
  }
}

// A random tree with a few more edges nearly always has cut vertices, and often several cycles.
TEST(Theory, MatchesTheGroupOnRandomSparseGraphs) {
  std::mt19937 random(2);
  for (std::size_t trial = 0; trial < 600; ++trial) {
    const std::size_t cells = 3 + random() % (max_cells - 2);
    std::vector<Edge> edges;
    for (Cell cell = 1; cell < cells; ++cell) {
      edges.emplace_back(cell, random() % cell);
      if (random() % 4 == 0) {
        edges.emplace_back(cell, random() % cell);
      }
    }
    expect_prediction_matches_group(Puzzle(Graph(cells, edges)));
  }
}

}  // namespace
}  // namespace tilecensus
