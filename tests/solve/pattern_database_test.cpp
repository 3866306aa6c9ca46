#include "enumerator/solve/databases/pattern_database.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "enumerator/solve/databases/heuristic.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/random_position.hpp"

namespace tilecensus {
namespace {

PatternDatabase database_of(const Puzzle& puzzle, CellSet home) {
  PatternDatabase database(std::make_shared<PlacementGraph>(puzzle, std::popcount(home)), home,
                           puzzle.goal().blank());
  database.build([](std::size_t) {});
  return database;
}

/// For the 4x4: how many placements of these tiles have each value, with the blank on its best cell.
std::vector<std::size_t> counts_by_value(const std::vector<Cell>& tiles) {
  constexpr Cell blank_home = 15;
  constexpr Cell other_home = 0;
  CellSet home = 0;
  std::vector<Cell> homes(16 - tiles.size(), other_home);
  for (const Cell tile : tiles) {
    home |= cell_bit(tile - 1);
    homes.push_back(tile - 1);
  }
  const PatternDatabase database = database_of(Puzzle({4, 4}), home);
  std::vector<std::size_t> counts;
  do {
    std::size_t least = 1000;
    for (Cell& cell_home : homes) {
      if (cell_home == other_home) {
        cell_home = blank_home;
        least = std::min<std::size_t>(least, database.placement_of(homes).moves);
        cell_home = other_home;
      }
    }
    counts.resize(std::max(counts.size(), least + 1));
    ++counts[least];
  } while (std::ranges::next_permutation(homes).found);
  return counts;
}

// From the build logs of mwong510ca/15Puzzle_OptimalSolver, with the goal's own entry added.
TEST(PatternDatabase, HasThePublishedCounts) {
  const std::vector<std::size_t> published{1, 6, 22, 71, 173, 360, 574, 685, 630, 452, 252, 101, 28, 5};
  EXPECT_EQ(counts_by_value({7, 8, 12}), published);
}

TEST(PatternDatabase, OfAllTilesHasTheirDistances) {
  for (const Puzzle& puzzle : {Puzzle({3, 3}), Puzzle({2, 4}, Topology::plane, Metric::multi_tile),
                               Puzzle({2, 3}, Topology::cylinder), Puzzle({2, 2}), Puzzle({1, 2})}) {
    SCOPED_TRACE(to_string(puzzle));
    const PatternDatabase database = database_of(puzzle, cell_bit(puzzle.cells() - 1) - 1);
    const auto distances = all_distances(puzzle);
    std::mt19937 random(1);
    for (std::size_t moves = 0; moves < 500; ++moves) {
      const Position position = scrambled_position(puzzle, moves, random);
      std::vector<Cell> homes;
      for (const Tile tile : position.tiles()) {
        homes.push_back((number(tile) + puzzle.cells() - 1) % puzzle.cells());
      }
      ASSERT_EQ(database.placement_of(homes).moves, distances.at(position));
    }
  }
}

TEST(TileOrders, NumberEveryOrderOnceAndFollowAShift) {
  for (std::size_t count = 1; count <= 7; ++count) {
    const TileOrders orders(count);
    std::vector<std::uint8_t> tiles(count);
    std::iota(tiles.begin(), tiles.end(), 0);
    std::mt19937 random(2);
    std::set<Order> seen;
    do {
      const Order order = orders.order_of(tiles);
      ASSERT_TRUE(byte_of(order) < orders.bytes() && seen.insert(order).second);
      const std::size_t from = random() % count;
      const std::size_t to = random() % count;
      std::vector<std::uint8_t> shifted = tiles;
      shifted.erase(shifted.begin() + static_cast<std::ptrdiff_t>(from));
      shifted.insert(shifted.begin() + static_cast<std::ptrdiff_t>(to), tiles[from]);
      ASSERT_EQ(orders.shift(from, to)(order), orders.order_of(shifted));
    } while (std::ranges::next_permutation(tiles).found);
  }
}

// Otherwise the sum of the databases would be no lower bound.
TEST(Heuristic, HasEachTileInOneSetWhenTheyAreAdded) {
  for (const Puzzle& puzzle :
       {Puzzle({4, 4}), Puzzle({5, 5}), Puzzle({3, 7}), Puzzle({4, 4}, Topology::torus)}) {
    for (const Cell blank : {0, 1, 6}) {
      Heuristic plan(puzzle.with_goal(Position::ordered(puzzle.cells(), blank)), 4);
      CellSet covered = cell_bit(plan.board().goal().blank());
      for (const PatternDatabase& database : plan.databases()) {
        EXPECT_EQ(covered & database.home(), 0);
        covered |= database.home();
      }
      EXPECT_EQ(covered, cell_bit(puzzle.cells()) - 1);
    }
  }
}

}  // namespace
}  // namespace tilecensus
