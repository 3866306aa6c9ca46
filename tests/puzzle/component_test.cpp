#include "enumerator/puzzle/component.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <vector>

#include "enumerator/puzzle/permutation_group.hpp"
#include "tests/support/all_distances.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// The permutation made of the given disjoint cycles.
Permutation of_cycles(const std::vector<std::vector<Cell>>& cycles) {
  std::vector<Cell> images(max_cells);
  std::iota(images.begin(), images.end(), 0);
  for (const std::vector<Cell>& cycle : cycles) {
    for (std::size_t index = 0; index < cycle.size(); ++index) {
      images[cycle[index]] = cycle[(index + 1) % cycle.size()];
    }
  }
  return Permutation(images);
}

void expect_component_equals_search(const Puzzle& puzzle) {
  const auto reached = all_distances(puzzle);
  const GoalComponent component(puzzle);
  EXPECT_EQ(component.size(), reached.size()) << to_string(puzzle);
  for (std::uint64_t index = 0; index < factorial(puzzle.cells()); ++index) {
    const Position position = unrank(Rank{index}, puzzle.cells());
    ASSERT_EQ(component.contains(position), reached.contains(position))
        << to_string(puzzle) << ": " << puzzle.format(position);
  }
}

TEST(PermutationGroup, GrowsFromACycleToTheMathieuGroups) {
  PermutationGroup group;
  EXPECT_EQ(group.order(), 1);
  group.add_generator(of_cycles({{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}));
  EXPECT_EQ(group.order(), 11);
  group.add_generator(of_cycles({{2, 6, 10, 7}, {3, 9, 4, 5}}));
  EXPECT_EQ(group.order(), 7'920);
  group.add_generator(of_cycles({{0, 11}, {1, 10}, {2, 5}, {3, 7}, {4, 8}, {6, 9}}));
  EXPECT_EQ(group.order(), 95'040);
  EXPECT_FALSE(group.contains(of_cycles({{0, 1, 2}})));
}

TEST(PermutationGroup, ReachesEveryPermutationOfSixteenCells) {
  PermutationGroup group;
  for (Cell cell = 0; cell + 2 < max_cells; ++cell) {
    group.add_generator(of_cycles({{cell, cell + 1, cell + 2}}));
  }
  const Permutation swap = of_cycles({{14, 15}});
  EXPECT_EQ(group.order(), factorial(max_cells) / 2);
  EXPECT_FALSE(group.contains(swap));
  group.add_generator(swap);
  EXPECT_EQ(group.order(), factorial(max_cells));
  EXPECT_TRUE(group.contains(swap));
}

TEST(GoalComponent, EqualsASearchOnSmallBoards) {
  for (const Shape shape : {Shape{1, 1}, Shape{1, 2}, Shape{1, 5}, Shape{2, 2}, Shape{2, 3}, Shape{3, 2}}) {
    for (const Topology topology : {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
      expect_component_equals_search(Puzzle(shape, topology));
    }
  }
  expect_component_equals_search(Puzzle({2, 3}, Topology::plane, Metric::multi_tile));
}

TEST(GoalComponent, EqualsASearchOnRandomGraphsAndGoals) {
  constexpr std::size_t cells = 6;
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    std::vector<Edge> edges;
    for (Cell cell = 1; cell < cells; ++cell) {
      edges.emplace_back(cell, random() % cell);
    }
    for (std::size_t extra = 0; extra < trial % 5; ++extra) {
      const Cell first = random() % cells;
      edges.emplace_back(first, random() % cells);
    }
    const Position goal = unrank(Rank{random() % factorial(cells)}, cells);
    expect_component_equals_search(Puzzle(Graph(cells, edges)).with_goal(goal));
  }
}

TEST(GoalComponent, LeavesOutLoydsPosition) {
  const Puzzle puzzle(Shape{4, 4});
  const GoalComponent component(puzzle);
  Position loyd = puzzle.goal();
  loyd.exchange(13, 14);
  EXPECT_EQ(component.size(), 10'461'394'944'000);
  EXPECT_FALSE(component.contains(loyd));
  EXPECT_THROW(std::ignore = component.contains(Position::ordered(9)), InputError);
}

}  // namespace
}  // namespace tilecensus
