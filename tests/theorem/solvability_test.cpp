#include "tilecensus/solvability.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <tuple>

#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus {
namespace {

Position position_from(std::string_view text) {
  return read_positions(text).front().position;
}

TEST(Parity, WorksTheClassicExample) {
  const Position position = position_from("1 2 3 4/5 6 9 7/11 8 12 10/13 14 15 0");
  EXPECT_EQ(inversions_in(position), 5U);
  EXPECT_EQ(working(position, {4, 4}).blank_row, 4U);
  EXPECT_EQ(inverted_pairs(position, 2),
            (std::vector{std::pair{Tile{9}, Tile{7}}, std::pair{Tile{9}, Tile{8}}}));
  EXPECT_FALSE(Solvability({4, 4}, Position::ordered(16)).check(position).solvable);
}

TEST(Parity, CountsAsManyInversionsAsItLists) {
  std::mt19937 random(1);
  for (std::size_t cells = 1; cells <= 70; ++cells) {
    std::vector<std::uint32_t> numbers(cells);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::shuffle(numbers.begin(), numbers.end(), random);
    const Position position(numbers);
    EXPECT_EQ(inversions_in(position),
              inverted_pairs(position, std::numeric_limits<std::size_t>::max()).size());
  }
}

TEST(Parity, CountsPast32Bits) {
  constexpr std::uint64_t tiles = 100'000;
  std::vector<std::uint32_t> descending(tiles + 1);
  std::iota(descending.rbegin(), descending.rend(), 0);
  EXPECT_EQ(inversions_in(Position(descending)), tiles * (tiles - 1) / 2);
}

TEST(Parity, OnOddWidthsOnlyTheOddWidthRuleIsInvariant) {
  std::mt19937 random(1);
  for (const Shape shape : {Shape{3, 3}, Shape{5, 5}}) {
    const auto even_width_rule = [&](const Position& position) {
      return (inversions_in(position) + working(position, shape).blank_row) % 2;
    };
    const Graph board = Graph::of_board(shape);
    Position position = Position::ordered(shape.cells());
    int changes = 0;
    for (int step = 0; step < 1000; ++step) {
      const std::span<const Cell> neighbours = board.neighbours(position.blank());
      const Position next = after(position, {neighbours[random() % neighbours.size()]});
      ASSERT_EQ(inversions_in(next) % 2, 0U);
      ASSERT_EQ(working(next, shape).parity, 0U);
      changes += even_width_rule(next) != even_width_rule(position) ? 1 : 0;
      position = next;
    }
    EXPECT_GT(changes, 0) << to_string(shape);
  }
}

TEST(Solvability, LoydsPuzzleReachesOnlyTheGoalWithTheBlankFirst) {
  const Position loyd = position_from("1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0");
  EXPECT_FALSE(Solvability({4, 4}, Position::ordered(16)).check(loyd).solvable);
  EXPECT_TRUE(Solvability({4, 4}, Position::ordered(16, 0)).check(loyd).solvable);
}

TEST(Solvability, RefusesAPositionOfAnotherSize) {
  EXPECT_THROW(Solvability({2, 2}, Position::ordered(6)), InputError);
  EXPECT_THROW(std::ignore = Solvability(Puzzle(Shape{2, 2})).check(Position::ordered(6)).solvable,
               InputError);
}

/// For each rank, whether a search from the goal reaches it.
std::vector<bool> reached_from_goal(const Puzzle& puzzle) {
  std::vector<bool> reached(factorial(puzzle.cells()));
  reached[static_cast<std::size_t>(rank(puzzle.goal()))] = true;
  for (std::vector<Position> waiting{puzzle.goal()}; !waiting.empty();) {
    Position position = std::move(waiting.back());
    waiting.pop_back();
    const Cell blank = position.blank();
    for (const Cell neighbour : puzzle.graph().neighbours(blank)) {
      position.exchange(blank, neighbour);
      const auto index = static_cast<std::size_t>(rank(position));
      if (!reached[index]) {
        reached[index] = true;
        waiting.push_back(position);
      }
      position.exchange(blank, neighbour);
    }
  }
  return reached;
}

void expect_agreement_with_search(const Puzzle& puzzle) {
  const Solvability rule(puzzle);
  std::vector<std::uint32_t> numbers(puzzle.cells());
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const bool reached : reached_from_goal(puzzle)) {
    const Position position(numbers);
    ASSERT_EQ(rule.check(position).solvable, reached)
        << puzzle.format(position) << " on " << to_string(puzzle);
    std::ranges::next_permutation(numbers);
  }
}

TEST(Solvability, AgreesWithASearchOnEveryPositionOfUpToNineCells) {
  constexpr std::size_t most_cells = 9;
  for (std::size_t rows = 1; rows <= most_cells; ++rows) {
    for (std::size_t columns = 1; rows * columns <= most_cells; ++columns) {
      for (const Topology topology :
           {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
        expect_agreement_with_search(Puzzle({rows, columns}, topology));
      }
    }
  }
}

TEST(Solvability, AgreesWithASearchFromOtherGoalsAndOnAGraph) {
  for (const Shape shape : {Shape{2, 3}, Shape{3, 2}, Shape{1, 6}}) {
    expect_agreement_with_search(Puzzle(shape).with_goal(Position({2, 0, 1, 3, 4, 5})));
  }
  expect_agreement_with_search(
      Puzzle(Graph(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}, {0, 6}, {3, 6}})));
}

}  // namespace
}  // namespace tilecensus
