#include "enumerator/theorem/block_census.hpp"

#include <gtest/gtest.h>

#include <set>
#include <utility>

#include "enumerator/puzzle/component.hpp"
#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

SearchOptions with_resources(std::size_t threads, std::uint64_t memory_bytes = 1 << 30) {
  SearchOptions options;
  options.threads = threads;
  options.memory_bytes = memory_bytes;
  return options;
}

TEST(ClassIndex, GivesEveryPositionAnAddressOfItsOwn) {
  constexpr std::size_t cells = 7;
  for (std::size_t class_size = 1; class_size <= ClassIndex::largest_class; ++class_size) {
    const ClassIndex index(cells, class_size);
    std::set<std::pair<std::uint64_t, Ordering>> addresses;
    for (std::uint64_t each = 0; each < factorial(cells); ++each) {
      const auto [block, ordering] = index.locate(PackedPosition(unrank(Rank{each}, cells).tiles()));
      ASSERT_LT(block, index.blocks());
      ASSERT_LT(static_cast<std::size_t>(ordering), index.ordering_bound());
      addresses.emplace(block, ordering);
    }
    EXPECT_EQ(addresses.size(), factorial(cells));
    EXPECT_EQ(index.blocks() * index.states_per_block(), factorial(cells));
  }
}

TEST(ClassIndex, CoversSixteenCellsWithoutHalving) {
  EXPECT_EQ(ClassIndex(16, 5).blocks(), 12'108'096);
  EXPECT_EQ(ClassIndex(16, 5).states_per_block(), 1'728'000);
  EXPECT_EQ(ClassIndex(16, 4).blocks(), 252'252'000);
  EXPECT_EQ(ClassIndex(16, 4).states_per_block(), 82'944);
}

// Classes of one make the census a plain search, so this also compares it with one.
TEST(BlockCensus, FindsTheSamePositionsWithClassesOfEverySize) {
  const Puzzle triangle_and_square(
      Graph(7, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 2}, {5, 6}}));
  for (const Puzzle& puzzle : {Puzzle({2, 3}), Puzzle({3, 2}, Topology::plane, Metric::multi_tile),
                               Puzzle({1, 7}, Topology::cylinder), triangle_and_square,
                               theta_zero().with_goal(unrank(Rank{1234}, 7))}) {
    const GoalComponent expected(puzzle);
    for (std::size_t class_size = 1; class_size <= ClassIndex::largest_class; ++class_size) {
      const BlockCensus census(puzzle, class_size, with_resources(1));
      EXPECT_EQ(census.size(), expected.size()) << to_string(puzzle);
      for (std::uint64_t each = 0; each < factorial(puzzle.cells()); ++each) {
        const Position position = unrank(Rank{each}, puzzle.cells());
        ASSERT_EQ(census.contains(position), expected.contains(position)) << puzzle.format(position);
      }
    }
  }
}

TEST(BlockCensus, AccountsForEveryMoveOfEveryPositionWithAnyThreads) {
  const Puzzle puzzle({3, 4});
  const std::uint64_t all_moves = 2 * puzzle.graph().edges().size() * factorial(puzzle.cells() - 1);
  for (const std::size_t threads : {1, 2}) {
    const BlockCensus census(puzzle, 4, with_resources(threads));
    const BlockCoverage& coverage = census.coverage();
    EXPECT_EQ(coverage.blocks_reached, coverage.blocks);
    EXPECT_EQ(coverage.moves_followed * coverage.states_per_block, all_moves);
    EXPECT_EQ(census.size(), 239'500'800);
  }
}

TEST(BlockCensus, RefusesWhatDoesNotFitTheMemory) {
  EXPECT_THROW(BlockCensus(Puzzle({4, 4}), 5, with_resources(1, 100 << 20)), InputError);
  EXPECT_THROW(BlockCensus(Puzzle({4, 4}), 1, with_resources(1)), InputError);
}

}  // namespace
}  // namespace tilecensus
