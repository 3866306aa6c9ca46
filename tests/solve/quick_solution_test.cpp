#include <gtest/gtest.h>

#include "enumerator/solve/method.hpp"
#include "tests/support/random_position.hpp"
#include "tests/support/refusal.hpp"
#include "tilecensus/solvability.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {
namespace {

void expect_solved_if_solvable(const Position& start, Shape shape, const Position& goal, Metric metric) {
  const std::optional<Solution> solution = quick_solution(start, shape, goal, metric);
  ASSERT_EQ(solution.has_value(), Solvability(shape, goal).check(start).solvable);
  if (solution) {
    Position position = start;
    for (const Move& move : *solution) {
      position = after(std::move(position), move);
    }
    ASSERT_EQ(position, goal);
  }
}

TEST(QuickSolution, ReachesAnyGoalOnAnyShape) {
  std::mt19937 random(6);
  for (std::size_t rows = 1; rows <= 6; ++rows) {
    for (std::size_t columns = 1; columns <= 6; ++columns) {
      for (int trial = 0; trial < 40 && rows * columns > 1; ++trial) {
        const Position start = shuffled_position(rows * columns, random);
        const Position goal = shuffled_position(rows * columns, random);
        SCOPED_TRACE(to_string(start, columns) + " to " + to_string(goal, columns));
        expect_solved_if_solvable(start, {rows, columns}, goal,
                                  trial % 2 == 0 ? Metric::single_tile : Metric::multi_tile);
      }
    }
  }
}

TEST(QuickSolution, TakesAlikeTiles) {
  std::mt19937 random(8);
  const Position goal({1, 2, 2, 0, 3, 1}, Tiles::alike);
  for (const Shape shape : {Shape{2, 3}, Shape{1, 6}}) {
    for (int trial = 0; trial < 200; ++trial) {
      expect_solved_if_solvable(arranged_as(goal, shuffled_position(6, random)), shape, goal,
                                Metric::single_tile);
    }
  }
}

TEST(QuickSolution, HasALimit) {
  std::mt19937 random(7);
  Position start = shuffled_position(300, random);
  expect_solved_if_solvable(start, {100, 3}, Position::ordered(300), Metric::single_tile);
  start.exchange((start.blank() + 1) % 300, (start.blank() + 2) % 300);
  expect_solved_if_solvable(start, {100, 3}, Position::ordered(300), Metric::single_tile);
  const Position wide = Position::ordered(202);
  EXPECT_TRUE(is_refused([&] { return quick_solution(wide, {2, 101}, wide); }, "100x100"));
}

TEST(Replay, RefusesWhatIsNoSolution) {
  const Graph graph = Graph::of_board({2, 3});
  const Position goal = Position::ordered(6);
  const Position slid({1, 2, 3, 0, 4, 5});
  EXPECT_NO_THROW(replay({{4, 5}}, slid, goal, graph, Metric::multi_tile));
  EXPECT_THROW(replay({{4, 5}}, slid, goal, graph, Metric::single_tile), CheckError);
  EXPECT_THROW(replay({{4}}, slid, goal, graph, Metric::single_tile), CheckError);
  // A jump, and a slide round a corner.
  EXPECT_THROW(replay({{5}}, Position({1, 2, 3, 0, 5, 4}), goal, graph, Metric::single_tile), CheckError);
  EXPECT_THROW(replay({{2, 5}}, Position({1, 0, 2, 4, 5, 3}), goal, graph, Metric::multi_tile), CheckError);
}

}  // namespace
}  // namespace tilecensus
