#include "tilecensus/enumerate.hpp"

#include "tests/search/search_helpers.hpp"
#include "tests/support/published.hpp"
#include "tests/support/sample_layouts.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

Graph complete_graph(std::size_t cells) {
  std::vector<Edge> edges;
  for (Cell first = 0; first < cells; ++first) {
    for (Cell second = 0; second < first; ++second) {
      edges.emplace_back(first, second);
    }
  }
  return {cells, edges};
}

SearchOptions to_depth(std::size_t depth) {
  SearchOptions options;
  options.max_depth = depth;
  return options;
}

TEST(Enumerate, EveryLayerOfEveryBoardUpTo12CellsIsAsPublished) {
  for (const Shape shape : std::vector<Shape>{{2, 2}, {2, 3}, {2, 4}, {3, 3}, {2, 5}, {2, 6}, {3, 4}}) {
    for (const Shape turned : {shape, Shape{shape.columns, shape.rows}}) {
      const Census census = enumerate(Puzzle(turned));
      EXPECT_TRUE(census.complete());
      EXPECT_EQ(census.histogram, published_histogram(to_string(shape))) << to_string(turned);
    }
  }
}

TEST(Enumerate, LargeBoardsStartAsPublished) {
  for (const Shape shape : std::vector<Shape>{{2, 7}, {2, 8}, {4, 4}}) {
    const Census census = enumerate(Puzzle(shape), to_depth(19));
    EXPECT_EQ(census.outcome, Outcome::depth_reached);
    EXPECT_EQ(census.histogram, published_histogram(to_string(shape), 19));
  }
}

TEST(Enumerate, OtherTopologiesMetricsAndGraphsAreAsPublished) {
  EXPECT_EQ(enumerate(Puzzle({2, 4}, Topology::cylinder)).histogram, published_histogram("2x4-cylinder"));
  EXPECT_EQ(enumerate(Puzzle({3, 3}, Topology::plane, Metric::multi_tile)).histogram,
            published_histogram("3x3-mtm"));
  EXPECT_EQ(enumerate(Puzzle(complete_graph(8))).histogram, published_histogram("K8"));
  EXPECT_EQ(oracle(Puzzle({2, 4})).histogram, published_histogram("2x4"));
}

TEST(Enumerate, ALineHasOneStateAtEachDepth) {
  for (std::size_t cells = 1; cells <= max_searched_cells; ++cells) {
    const Census census = enumerate(Puzzle(cells % 2 == 0 ? Shape{1, cells} : Shape{cells, 1}));
    EXPECT_EQ(census.histogram, std::vector<std::uint64_t>(cells, 1));
    EXPECT_TRUE(census.antipodes == std::vector{Position::ordered(cells, 0)}) << cells;
  }
}

TEST(Enumerate, SmallPuzzlesOfEveryKindEqualTheOracle) {
  std::vector<Puzzle> puzzles{
      Puzzle(complete_graph(6)),
      Puzzle(Graph(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}, {0, 6}, {3, 6}})),
      Puzzle(Graph(7, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 3}})),
      Puzzle({2, 4}).with_goal(Position({2, 1, 3, 7, 0, 4, 6, 5}))};
  for (const Shape shape : std::vector<Shape>{{1, 1}, {1, 5}, {2, 2}, {2, 3}, {3, 2}, {4, 2}}) {
    for (const Cell blank : {Cell{0}, shape.cells() / 2 + shape.columns / 3}) {
      const Position goal = Position::ordered(shape.cells(), blank);
      puzzles.push_back(Puzzle(shape, Topology::plane, Metric::multi_tile).with_goal(goal));
      for (const Topology topology :
           {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
        puzzles.push_back(Puzzle(shape, topology).with_goal(goal));
      }
    }
  }
  for (const Puzzle& puzzle : puzzles) {
    SCOPED_TRACE(to_string(puzzle));
    expect_same_census(enumerate(puzzle), oracle(puzzle));
  }
}

TEST(Enumerate, EighteenCellsStartAsInThePlainSearch) {
  for (const Puzzle& puzzle : {Puzzle({2, 9}), Puzzle({3, 6}).with_goal(Position::ordered(18, 6)),
                               Puzzle({3, 6}, Topology::torus)}) {
    SCOPED_TRACE(to_string(puzzle));
    expect_same_census(enumerate(puzzle, to_depth(9)), oracle(puzzle, 9));
  }
  const Puzzle sliding_lines({3, 6}, Topology::plane, Metric::multi_tile);
  expect_same_census(enumerate(sliding_lines, to_depth(6)), oracle(sliding_lines, 6));
}

TEST(Enumerate, SeveralFixedClassesGiveTheSameWholeCensus) {
  const auto check = [](const Puzzle& puzzle, const LayoutSpec& layout, Compression compression) {
    SCOPED_TRACE(to_string(layout));
    ASSERT_GT(layout.fixed_classes.size(), 1U);
    SimulatedRun run(puzzle);
    run.options.compression = compression;
    run.settings.least_costly_bytes = 0;
    run.settings.disk.least_commit_bytes = 1 << 20;
    run.settings.layout = layout;
    expect_same_census(run.run(), oracle(puzzle));
  };
  for (const Puzzle& puzzle : {Puzzle({3, 3}), Puzzle({2, 4}, Topology::plane, Metric::multi_tile)}) {
    check(puzzle, with_further_fixed_classes(puzzle), Compression::smallest);
  }
  const LayoutSpec two_single_tiles{.cell_order = {0, 3, 1, 4, 2, 5},
                                    .classes = {{Tile{1}, Tile{2}}, {Tile{3}}, {}, {Tile{4}}, {Tile{5}}},
                                    .fixed_classes = {bit_axis, 4, 3},
                                    .symmetries = {}};
  check(Puzzle({2, 3}, Topology::cylinder), two_single_tiles, Compression::fast);
}

TEST(Enumerate, ALimitedDepthStopsWhenItsSlicesOutgrowTheirBookkeeping) {
  SearchOptions options = to_depth(5);
  options.memory_bytes = 256 << 20;
  const SearchSetup setup(Puzzle({3, 6}), choose_layout(Puzzle({3, 6})), options);
  EXPECT_NO_THROW(setup.budget.require_fit(10'000, setup.budget.most_slices));
  EXPECT_THROW(setup.budget.require_fit(1'000'000, setup.budget.most_slices), OutOfMemoryError);
}

TEST(Enumerate, SymmetriesChangeNoCountAndNoPosition) {
  for (const Cell blank : {8, 4, 1}) {
    const Puzzle puzzle = Puzzle({3, 3}).with_goal(Position::ordered(9, blank));
    SearchOptions options;
    const Census mirrored = enumerate(puzzle, options);
    EXPECT_TRUE(mirrored.usage.layout.ends_with(blank == 4 ? "4 symmetries" : "mirror"));
    expect_same_census(mirrored, oracle(puzzle));
    options.symmetry = false;
    expect_same_census(enumerate(puzzle, options), mirrored);
  }
  SearchOptions options = to_depth(17);
  const Census mirrored = enumerate(Puzzle({4, 4}), options);
  options.symmetry = false;
  expect_same_census(enumerate(Puzzle({4, 4}), options), mirrored);
  const Puzzle torus({4, 4}, Topology::torus);
  expect_same_census(enumerate(torus, to_depth(10)), oracle(torus, 10));
}

TEST(Enumerate, KernelsThreadsLayoutsAndStoresAgree) {
  const Puzzle puzzle({3, 3});
  const Census expected = enumerate(puzzle);
  unsigned variant = 0;
  for (const Kernel kernel : supported_kernels()) {
    for (const std::size_t threads : {1, 5}) {
      SimulatedRun run(puzzle);
      run.options.kernel = kernel;
      run.options.threads = threads;
      run.options.layout_variant = variant++;
      run.options.compression =
          std::array{Compression::small, Compression::smallest, Compression::fast}.at(variant % 3);
      run.settings.least_costly_bytes = 0;
      run.settings.disk.background_commits = true;
      run.settings.disk.least_commit_bytes = 1 << 14;
      expect_same_census(run.run(), expected);
      run.options.work_dirs.clear();
      expect_same_census(run.run(), expected);
    }
  }
}

TEST(Enumerate, ATightBudgetDecodesMoreAndCountsTheSame) {
  const auto search = [](std::uint64_t memory_bytes) {
    SimulatedRun run(Puzzle({3, 4}));
    run.options.max_depth = 31;
    run.settings.disk.least_commit_bytes = 1 << 20;
    run.options.threads = 3;
    run.options.memory_bytes = memory_bytes;
    run.options.compression = Compression::fast;
    const auto opened = run.open();
    EXPECT_EQ(opened->run().histogram, published_histogram("3x4", 31));
    return opened->state().depths.back().decoded_bytes;
  };
  EXPECT_GT(search(16 << 20), search(64 << 20));
}

TEST(Enumerate, IsCompleteOnlyOnceALayerIsEmpty) {
  const Census at_radius = enumerate(Puzzle({2, 2}), to_depth(6));
  EXPECT_EQ(at_radius.states(), 12U);
  EXPECT_EQ(at_radius.radius(), std::nullopt);
  EXPECT_EQ(enumerate(Puzzle({2, 2}), to_depth(7)).radius(), 6U);
  EXPECT_EQ(enumerate(Puzzle({2, 2}), to_depth(0)).histogram, std::vector<std::uint64_t>{1});
}

TEST(Enumerate, ASmallComponentNeedsLittleMemoryOnAnyGraph) {
  std::vector<Edge> star;
  for (Cell leaf = 0; leaf < 15; ++leaf) {
    star.emplace_back(leaf, 15);
  }
  SearchOptions options;
  options.memory_bytes = 200 << 20;
  EXPECT_EQ(enumerate(Puzzle(Graph(16, star)), options).histogram, (std::vector<std::uint64_t>{1, 15}));
}

TEST(Enumerate, StartsNoThreadsThatCouldOnlyWait) {
  SearchOptions options;
  options.threads = 4096;
  EXPECT_LE(enumerate(Puzzle({2, 3}), options).usage.threads, std::max<std::size_t>(8, 4 * allowed_cpus()));
}

TEST(Enumerate, TwoLayoutsThatDifferOnlyInTheOrderOfCellsHaveDifferentTexts) {
  const LayoutSpec layout = choose_layout(Puzzle({2, 3}));
  LayoutSpec reordered = layout;
  std::ranges::reverse(reordered.cell_order);
  EXPECT_NE(to_string(reordered), to_string(layout));
}

TEST(Enumerate, RefusesOptionsPastTheirLimits) {
  const auto search = [](Shape shape, auto set) {
    SearchOptions options;
    set(options);
    return enumerate(Puzzle(shape), options);
  };
  EXPECT_THROW(search({2, 2}, [](SearchOptions& options) { options.threads = 0; }), InputError);
  EXPECT_THROW(search({2, 2}, [](SearchOptions& options) { options.memory_bytes = 1024; }), InputError);
  EXPECT_THROW(search({4, 4}, [](SearchOptions& options) { options.memory_bytes = 100 << 20; }), InputError);
  EXPECT_THROW(search({2, 7}, [](SearchOptions& options) { options.engine = Engine::plain; }), InputError);
}

}  // namespace
}  // namespace tilecensus
