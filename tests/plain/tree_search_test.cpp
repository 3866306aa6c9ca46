#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "enumerator/plain/plain_search.hpp"
#include "tests/support/alike_samples.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/published.hpp"

namespace tilecensus {
namespace {

SearchOptions to_depth(std::optional<std::size_t> max_depth) {
  SearchOptions options;
  options.max_depth = max_depth;
  options.antipode_limit = 5;
  return options;
}

Census by_trees(const Puzzle& puzzle, const SearchOptions& options, std::uint64_t bytes = 1 << 30,
                std::size_t threads = 1) {
  return PlainRun::start(options, threads, [&](PlainRun& run) { return tree_search(puzzle, run, bytes); });
}

void expect_same_as_ranked(const Puzzle& puzzle, const SearchOptions& options) {
  SCOPED_TRACE(to_string(puzzle));
  const Census found = by_trees(puzzle, options);
  const Census expected =
      PlainRun::start(options, 1, [&](PlainRun& run) { return ranked_search(puzzle, run); });
  EXPECT_EQ(found.outcome, expected.outcome);
  EXPECT_EQ(found.by_blank, expected.by_blank);
  EXPECT_TRUE(found.antipodes == expected.antipodes);
}

void expect_same_as_textbook(const Puzzle& puzzle, std::size_t max_depth) {
  std::vector<std::vector<std::uint64_t>> counts(max_depth + 1, std::vector<std::uint64_t>(puzzle.cells()));
  for (const auto& [position, distance] : all_distances(puzzle, max_depth)) {
    ++counts[distance][position.blank()];
  }
  EXPECT_EQ(by_trees(puzzle, to_depth(max_depth)).by_blank, counts) << to_string(puzzle);
}

TEST(TreeSearch, EqualsTheRankedSearchOnEveryKindOfBoard) {
  for (const Shape shape : {Shape{1, 1}, Shape{1, 5}, Shape{2, 2}, Shape{2, 3}, Shape{3, 2}, Shape{3, 3}}) {
    std::vector<Puzzle> boards{Puzzle(shape, Topology::plane, Metric::multi_tile)};
    for (const Topology topology : {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
      boards.emplace_back(shape, topology);
    }
    const SearchOptions options = shape.cells() == 9 ? to_depth(9) : to_depth({});
    for (const Puzzle& board : boards) {
      for (const Cell blank : distinct_cells(board.graph())) {
        expect_same_as_ranked(board.with_goal(Position::ordered(board.cells(), blank)), options);
      }
    }
  }
}

TEST(TreeSearch, ListsTheAntipodesWithAndWithoutSymmetry) {
  SearchOptions options = to_depth({});
  for (const bool symmetry : {true, false}) {
    options.symmetry = symmetry;
    expect_same_as_ranked(Puzzle({3, 3}).with_goal(Position::ordered(9, 4)), options);
  }
}

TEST(TreeSearch, EqualsTheRankedSearchWithAlikeTiles) {
  for (const Puzzle& puzzle : small_alike_puzzles(5, 1)) {
    expect_same_as_ranked(puzzle, to_depth({}));
  }
}

TEST(TreeSearch, EqualsThePublishedTables) {
  EXPECT_EQ(by_trees(Puzzle({5, 5}), to_depth(15)).histogram, published_histogram("5x5-to-24", 15));
  EXPECT_EQ(by_trees(Puzzle({4, 4}), to_depth(15)).histogram, published_histogram("4x4", 15));
}

// The blank passes the cells whose fields span two words.
TEST(TreeSearch, EqualsASearchOverWholePositionsOnLargeBoards) {
  std::mt19937 random(3);
  const std::vector<Puzzle> puzzles{Puzzle({4, 5}, Topology::mobius),
                                    Puzzle({5, 6}, Topology::cylinder),
                                    Puzzle({6, 6}, Topology::torus),
                                    Puzzle({8, 8}).with_goal(Position::ordered(64, 27)),
                                    Puzzle({7, 7}).with_goal(random_alike_goal(49, 20, random)),
                                    Puzzle(random_sparse_graph(64, random))};
  for (const Puzzle& puzzle : puzzles) {
    expect_same_as_textbook(puzzle, 7);
  }
  expect_same_as_textbook(Puzzle({8, 8}, Topology::plane, Metric::multi_tile), 3);
}

TEST(TreeSearch, EqualsASearchOverWholePositionsOnVerySymmetricGraphs) {
  std::vector<Edge> cube;
  std::vector<Edge> complete;
  for (Cell cell = 0; cell < 27; ++cell) {
    for (const Cell stride : {1, 3, 9}) {
      if (cell / stride % 3 < 2) {
        cube.emplace_back(cell, cell + stride);
      }
    }
    for (Cell other = 0; other < cell; ++other) {
      complete.emplace_back(other, cell);
    }
  }
  expect_same_as_textbook(Puzzle(Graph(27, cube)), 7);
  expect_same_as_textbook(Puzzle(Graph(27, cube)).with_goal(Position::ordered(27, 13)), 7);
  expect_same_as_textbook(Puzzle(Graph(27, complete)), 3);
}

// These depths split the trees, and the smaller budget takes many sweeps.
TEST(TreeSearch, CountsTheSameWithAnyMemoryAndThreads) {
  const Puzzle puzzle({5, 5});
  EXPECT_EQ(by_trees(puzzle, to_depth(17), 1 << 30, 3).histogram, published_histogram("5x5-to-24", 17));
  EXPECT_EQ(by_trees(puzzle, to_depth(17), 4 << 20, 2).histogram, published_histogram("5x5-to-24", 17));
}

// A move can stay within a layer here, and the larger depths take several sweeps.
TEST(TreeSearch, CompletesAGraphWithOddCyclesInLittleMemory) {
  const Puzzle puzzle({3, 3}, Topology::torus);
  SearchOptions options = to_depth({});
  const Census expected =
      PlainRun::start(options, 1, [&](PlainRun& run) { return ranked_search(puzzle, run); });
  for (const bool symmetry : {true, false}) {
    options.symmetry = symmetry;
    const Census found = by_trees(puzzle, options, symmetry ? 1 << 20 : 4 << 20, 2);
    EXPECT_EQ(found.outcome, Outcome::complete);
    EXPECT_EQ(found.by_blank, expected.by_blank);
    EXPECT_TRUE(found.antipodes == expected.antipodes);
  }
}

TEST(PlainRun, PassesOnTheExceptionOfATask) {
  const auto fail = [](PlainRun& run) {
    run.for_each_task(100, [](std::size_t) { throw std::range_error("task"); });
    return Census();
  };
  EXPECT_THROW(PlainRun::start({}, 2, fail), std::range_error);
}

TEST(TreeSearch, CompletesALargePuzzleWithFewPositions) {
  const Census census = by_trees(Puzzle({1, 64}), to_depth(100));
  EXPECT_EQ(census.radius(), 63);
  EXPECT_TRUE(census.antipodes == std::vector{Position::ordered(64, 0)});
}

TEST(TreeSearch, StopsAtTheMemoryBudgetWithWholeDepths) {
  std::size_t fewer_depths = 0;
  for (const std::uint64_t bytes : {0, 30'000, 60'000, 120'000}) {
    SearchOptions options = to_depth(24);
    std::string warning;
    options.on_warning = [&](const std::string& line) { warning = line; };
    const Census census = by_trees(Puzzle({5, 5}), options, bytes);
    const std::size_t depths = census.histogram.size();
    EXPECT_EQ(census.outcome, Outcome::stopped);
    EXPECT_GT(depths, std::exchange(fewer_depths, depths));
    EXPECT_EQ(census.histogram, published_histogram("5x5-to-24", depths - 1));
    EXPECT_THAT(warning, testing::StartsWith("depth " + std::to_string(depths) + " needs more"));

    options.max_depth = depths - 1;
    EXPECT_EQ(by_trees(Puzzle({5, 5}), options, bytes).outcome, Outcome::depth_reached);
  }
}

TEST(TreeSearch, DropsTheDepthInWhichItIsStopped) {
  std::stop_source stop;
  SearchOptions options = to_depth(24);
  options.stop = stop.get_token();
  options.on_progress = [&](const Progress& progress) {
    if (progress.depth == 6) {
      stop.request_stop();
    }
  };
  const Census census = by_trees(Puzzle({5, 5}), options);
  EXPECT_EQ(census.outcome, Outcome::stopped);
  EXPECT_EQ(census.histogram, published_histogram("5x5-to-24", 5));
}

}  // namespace
}  // namespace tilecensus
