#include "enumerator/puzzle/symmetries.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "tests/support/alike_samples.hpp"

namespace tilecensus {
namespace {

TEST(DistinctCells, FlatBoardsHaveCornersEdgesAndCentres) {
  EXPECT_EQ(distinct_cells(Graph::of_board({1, 1})), (std::vector<Cell>{0}));
  EXPECT_EQ(distinct_cells(Graph::of_board({3, 3})), (std::vector<Cell>{0, 1, 4}));
  EXPECT_EQ(distinct_cells(Graph::of_board({3, 4})), (std::vector<Cell>{0, 1, 4, 5}));
  EXPECT_EQ(distinct_cells(Graph::of_board({4, 4})), (std::vector<Cell>{0, 1, 5}));
}

TEST(DistinctCells, JoinedEdgesAddSymmetries) {
  EXPECT_EQ(distinct_cells(Graph::of_board({3, 5}, Topology::cylinder)), (std::vector<Cell>{0, 5}));
  EXPECT_EQ(distinct_cells(Graph::of_board({4, 4}, Topology::torus)), (std::vector<Cell>{0}));
}

TEST(DistinctCells, EqualDegreesAreNotEnough) {
  // The Frucht graph: every vertex has three neighbours, and there is no symmetry.
  const std::vector<Cell> chord_lengths = {7, 10, 8, 2, 5, 10, 2, 5, 10, 7, 4, 2};
  std::vector<Edge> edges;
  for (Cell cell = 0; cell < 12; ++cell) {
    edges.emplace_back(cell, (cell + 1) % 12);
    edges.emplace_back(cell, (cell + chord_lengths[cell]) % 12);
  }
  const Graph frucht(12, edges);
  ASSERT_EQ(frucht.edges().size(), 18U);
  EXPECT_EQ(distinct_cells(frucht).size(), 12U);
}

Puzzle complete_graph(std::size_t cells) {
  std::vector<Edge> edges;
  for (Cell cell = 0; cell < cells * cells; ++cell) {
    edges.emplace_back(cell / cells, cell % cells);
  }
  return Puzzle(Graph(cells, edges));
}

/// By trying every permutation.
std::set<Symmetry> all_symmetries_of_goal(const Puzzle& puzzle) {
  const Position& goal = puzzle.goal();
  const auto relation = [&](Cell first, Cell second) {
    return std::pair(goal[first] == goal[second],
                     std::ranges::count(puzzle.graph().neighbours(first), second));
  };
  std::set<Symmetry> all;
  Symmetry images(goal.cells());
  std::iota(images.begin(), images.end(), 0);
  do {
    bool fits = images[goal.blank()] == goal.blank();
    for (Cell pair = 0; fits && pair < goal.cells() * goal.cells(); ++pair) {
      const Cell first = pair / goal.cells();
      const Cell second = pair % goal.cells();
      fits = relation(first, second) == relation(images[first], images[second]);
    }
    if (fits) {
      all.insert(images);
    }
  } while (std::ranges::next_permutation(images).found);
  return all;
}

TEST(Symmetries, AreThoseThatTryingEveryPermutationFinds) {
  for (const Puzzle& with_alike_tiles : small_alike_puzzles(11, 1)) {
    const Position distinct = Position::ordered(with_alike_tiles.cells(), with_alike_tiles.goal().blank());
    for (const Puzzle& puzzle : {with_alike_tiles, with_alike_tiles.with_goal(distinct)}) {
      SCOPED_TRACE(to_string(puzzle));
      const std::set<Symmetry> expected = all_symmetries_of_goal(puzzle);
      const std::vector<Symmetry> group = symmetries_of_goal(puzzle, 5040);
      EXPECT_EQ(std::set(group.begin(), group.end()), expected);
      EXPECT_EQ(is_group_of_goal(puzzle, group), !puzzle.goal().has_alike_tiles());
    }
  }
}

TEST(Symmetries, ComeFromTheGraphAndNotFromItsDrawing) {
  const Puzzle torus({4, 4}, Topology::torus);  // the four-dimensional cube
  EXPECT_EQ(symmetries_of_goal(torus, 100).size(), 24U);
  EXPECT_EQ(symmetries_taking(torus, 0, 9, 100).size(), 24U);
  const Puzzle flat({4, 4}, Topology::plane, Metric::multi_tile);
  EXPECT_EQ(symmetries_taking(flat, 0, 15, 100).size(), 2U);
  EXPECT_TRUE(symmetries_taking(flat, 0, 1, 100).empty());
}

TEST(Symmetries, OfAFlatBoardKeepItsMultiTileMoves) {
  for (std::size_t size = 0; size < 16; ++size) {
    const Puzzle puzzle({1 + size / 4, 1 + size % 4}, Topology::plane, Metric::multi_tile);
    for (Cell pair = 0; pair < puzzle.cells() * puzzle.cells(); ++pair) {
      const Cell from = pair / puzzle.cells();
      for (const Symmetry& images : symmetries_taking(puzzle, from, pair % puzzle.cells(), 8)) {
        for (Move move : puzzle.moves(from)) {
          std::ranges::transform(move, move.begin(), [&](Cell cell) { return images[cell]; });
          ASSERT_EQ(std::ranges::count(puzzle.moves(images[from]), move), 1) << to_string(puzzle);
        }
      }
    }
  }
}

TEST(Symmetries, AHugeGroupGivesASubgroup) {
  const Puzzle puzzle = complete_graph(16);
  const std::vector<Symmetry> group = symmetries_of_goal(puzzle, 100);
  ASSERT_EQ(group.size(), 24U);
  for (const Symmetry& first : group) {
    for (Symmetry product : group) {
      std::ranges::transform(product, product.begin(), [&](Cell cell) { return first[cell]; });
      EXPECT_EQ(std::ranges::count(group, product), 1);
    }
  }
  EXPECT_EQ(distinct_cells(complete_graph(64).graph()).size(), 1U);
}

TEST(Symmetries, AGroupIsCheckedWhateverItHolds) {
  const Puzzle puzzle({2, 2});
  EXPECT_TRUE(is_group_of_goal(puzzle, {{0, 1, 2, 3}, {0, 2, 1, 3}}));
  for (const Symmetry& wrong :
       std::vector<Symmetry>{{}, {0, 1, 2, 3}, {0, 2, 1}, {0, 9, 1, 3}, {1, 0, 2, 3}, {3, 1, 2, 0}}) {
    EXPECT_FALSE(is_group_of_goal(puzzle, {{0, 1, 2, 3}, wrong}));
  }
}

}  // namespace
}  // namespace tilecensus
