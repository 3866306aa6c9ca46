#include "tilecensus/puzzle.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/refusal.hpp"

namespace tilecensus {
namespace {

std::vector<Cell> board_neighbours(Shape shape, Topology topology, Cell cell) {
  const Graph graph = Graph::of_board(shape, topology);
  return {graph.neighbours(cell).begin(), graph.neighbours(cell).end()};
}

TEST(Position, HoldsEachNumberOnce) {
  EXPECT_TRUE(is_refused([] { return Position(std::vector<std::uint32_t>{}); }, "at least one cell"));
  EXPECT_TRUE(is_refused([] { return Position({1, 2, 3}); }, "tile 3 is out of range"));
  EXPECT_TRUE(is_refused(
      [] {
        return Position({0, 0, 2});
      },
      "the blank appears twice and tile 1 is missing"));
  EXPECT_TRUE(is_refused([] { return Position::ordered(4, 4); }, "one of the 4 cells"));
}

TEST(Position, FollowsTheBlank) {
  Position position = Position::ordered(4, 1);
  EXPECT_EQ(to_string(position, 2), "1 0/2 3");
  position.exchange(3, 1);
  position.exchange(0, 2);
  EXPECT_EQ(position, Position({2, 3, 1, 0}));
  EXPECT_EQ(position.blank(), 3U);
}

TEST(Graph, JoinsEdgesAsTheTopologySays) {
  EXPECT_EQ(board_neighbours({3, 4}, Topology::plane, 0), (std::vector<Cell>{1, 4}));
  EXPECT_EQ(board_neighbours({3, 4}, Topology::cylinder, 0), (std::vector<Cell>{1, 3, 4}));
  EXPECT_EQ(board_neighbours({3, 4}, Topology::torus, 0), (std::vector<Cell>{1, 3, 4, 8}));
  EXPECT_EQ(board_neighbours({3, 4}, Topology::mobius, 0), (std::vector<Cell>{1, 4, 11}));
}

TEST(Graph, IgnoresLoopsAndRepeatedEdges) {
  EXPECT_EQ(Graph::of_board({2, 2}, Topology::torus), Graph::of_board({2, 2}));
  EXPECT_EQ(Graph::of_board({3, 1}, Topology::cylinder).edges(), (std::vector<Edge>{{0, 1}, {1, 2}}));
  EXPECT_TRUE(is_refused([] { return Graph(2, {{0, 2}}); }, "leaves the graph"));
}

TEST(Graph, IsBipartiteUnlessAJoinClosesAnOddCycle) {
  EXPECT_TRUE(Graph::of_board({3, 3}).is_bipartite());
  EXPECT_TRUE(Graph::of_board({3, 4}, Topology::cylinder).is_bipartite());
  EXPECT_FALSE(Graph::of_board({3, 4}, Topology::torus).is_bipartite());
  EXPECT_TRUE(Graph::of_board({2, 3}, Topology::mobius).is_bipartite());
  EXPECT_FALSE(Graph::of_board({3, 3}, Topology::mobius).is_bipartite());
}

TEST(Puzzle, SlidesAnyRunOfTilesInTheMultiTileMetric) {
  const Puzzle puzzle({2, 3}, Topology::plane, Metric::multi_tile);
  std::vector<std::string> reached;
  for (const Move& move : puzzle.moves(puzzle.goal().blank())) {
    reached.push_back(puzzle.format(after(puzzle.goal(), move)));
  }
  EXPECT_EQ(reached, (std::vector<std::string>{"1 2 0/4 5 3", "1 2 3/4 0 5", "1 2 3/0 4 5"}));
}

TEST(Puzzle, UndoesEveryMultiTileMoveInOne) {
  for (const Shape shape : {Shape{1, 5}, Shape{5, 1}, Shape{3, 4}, Shape{4, 4}}) {
    const Puzzle puzzle(shape, Topology::plane, Metric::multi_tile);
    for (Cell blank = 0; blank < puzzle.cells(); ++blank) {
      EXPECT_EQ(puzzle.moves(blank).size(), shape.rows + shape.columns - 2);
      const Position start = Position::ordered(puzzle.cells(), blank);
      for (const Move& move : puzzle.moves(blank)) {
        const auto undoes = [&](const Move& back) { return after(after(start, move), back) == start; };
        EXPECT_EQ(std::ranges::count_if(puzzle.moves(move.back()), undoes), 1);
      }
    }
  }
}

TEST(Puzzle, RefusesWhatIsPastItsLimits) {
  EXPECT_EQ(Puzzle(Shape{1, max_cells}).cells(), max_cells);
  EXPECT_TRUE(is_refused([] { return Puzzle(Shape{0, 4}); }, "no cells"));
  EXPECT_EQ(Puzzle(Shape{8, 8}, Topology::torus).cells(), max_puzzle_cells);
  EXPECT_TRUE(is_searchable(Puzzle(Shape{3, 6})));
  EXPECT_TRUE(is_refused([] { require_searchable(Puzzle(Shape{1, 19})); }, "limit is 18 cells"));
  EXPECT_TRUE(is_refused([] { return Puzzle(Shape{5, 13}); }, "more than 64 cells"));
  EXPECT_TRUE(is_refused([] { return Puzzle(Shape{1ULL << 32U, 1ULL << 32U}); }, "more than 64 cells"));
  EXPECT_TRUE(is_refused([] { return Puzzle(Graph::of_board({5, 13})); }, "1 to 64"));
  EXPECT_TRUE(is_refused([] { return Puzzle(Graph(3, {{1, 2}})); }, "not connected"));
  EXPECT_TRUE(is_refused(
      [] {
        return Puzzle({3, 3}, Topology::torus, Metric::multi_tile);
      },
      "needs a flat board"));
  EXPECT_TRUE(is_refused(
      [] {
        return Puzzle(Shape{2, 2}).with_goal(Position::ordered(6));
      },
      "the goal has 6 cells"));
}

}  // namespace
}  // namespace tilecensus
