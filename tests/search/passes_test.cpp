// Passes of every length, with and without spills, in layouts with every kind of group.
#include <numeric>
#include <random>
#include <set>

#include "enumerator/puzzle/lists.hpp"
#include "tests/search/search_helpers.hpp"
#include "tests/support/published.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

Puzzle random_small_board(std::mt19937& random) {
  const Shape shape = std::array<Shape, 3>{{{2, 4}, {4, 2}, {3, 3}}}.at(random() % 3);
  const auto topology = static_cast<Topology>(random() % topology_names.size());
  const Metric metric =
      topology == Topology::plane && random() % 2 == 0 ? Metric::multi_tile : Metric::single_tile;
  std::vector<std::uint32_t> goal =
      transformed(indices_below(shape.cells()), [](Cell cell) { return static_cast<std::uint32_t>(cell); });
  shuffle_portably(goal, random);
  return Puzzle(shape, topology, metric).with_goal(Position(goal));
}

/// A ring with the blank at its hub, with chords that repeat round it: a graph that has symmetries.
Puzzle random_wheel(std::mt19937& random) {
  const std::size_t ring = std::array{6, 6, 8}.at(random() % 3);
  const std::size_t period = random() % 2 == 0 ? 2 : ring / 2;
  const std::size_t chord = random() % ring;
  const std::size_t first = random() % ring;
  std::vector<Edge> edges;
  for (Cell cell = 0; cell < ring; ++cell) {
    edges.emplace_back(cell, (cell + 1) % ring);
    if (cell % period == 0) {
      edges.emplace_back(cell, ring);
      edges.emplace_back((first + cell) % ring, (first + cell + chord) % ring);
    }
  }
  return Puzzle(Graph(ring + 1, edges));
}

TEST(Passes, OfAnyLengthAndGroupEqualThePlainSearch) {
  std::mt19937 random(1);
  std::set<std::size_t> lengths;
  std::set<std::size_t> groups;
  DetailSums details;
  for (std::size_t round = 0; round < 2 * max_pass_length; ++round) {
    SimulatedRun run(round % 2 == 0 ? random_small_board(random) : random_wheel(random));
    run.options.pass_length = 1 + round / 2;
    run.options.threads = 1 + random() % 3;
    run.options.layout_variant = random() % 3;
    run.options.compression = Compression::fast;
    run.settings.disk.least_commit_bytes = 1 << 16;
    run.options.on_progress = [&](const Progress& progress) {
      details.add(progress);
      lengths.insert(progress.finished.value_or(DepthReport()).pass_length);
    };
    const Layout layout(run.puzzle, layout_for(run.puzzle, run.options));
    SCOPED_TRACE(to_string(run.puzzle) + " in " + to_string(layout.spec()));
    groups.insert(layout.symmetries());
    // From just the inputs of one task upwards.
    const std::uint64_t densest = ChunkSize{layout.blocks_per_slice(), layout.blocks_per_slice(),
                                            layout.blocks_per_slice() * plane_bytes}
                                      .footprint();
    run.settings.most_cache_bytes = Schedule(layout).width() * densest << random() % 4;
    expect_same_census(run.run(), oracle(run.puzzle));
  }
  EXPECT_GT(details.sums["spilled_bytes"], 0);
  EXPECT_GE(lengths.size(), 8U);
  EXPECT_GE(groups.size(), 3U);
}

TEST(Passes, StoreOnlyTheirLastBall) {
  SimulatedRun run(Puzzle({3, 4}));
  run.options.max_depth = 23;
  run.options.pass_length = 5;
  run.settings.disk.least_commit_bytes = 1 << 20;
  {
    const auto search = run.open();
    EXPECT_EQ(search->run().histogram, published_histogram("3x4", 23));
    for (const DepthReport& report : std::span(search->state().depths).subspan(4)) {
      const bool ends_pass = report.depth % 5 == 3;
      EXPECT_EQ(report.pass_length, ends_pass ? 5 : 0) << report.depth;
      EXPECT_EQ(report.ball_bytes > 0, ends_pass) << report.depth;
      EXPECT_GT(report.packed_bytes, 0U);
    }
  }
  EXPECT_TRUE(std::ranges::all_of(run.open_store()->list(),
                                  [](const RecordInfo& record) { return record.id.set == 23; }));
}

TEST(Passes, OneThatHasBegunIsFinishedAndBudgetedWhateverTheOptionsSay) {
  const auto before_long_pass = [] {
    SimulatedRun run(Puzzle({3, 3}));
    run.options.max_depth = 10;
    run.settings.disk.commit_interval = {};
    EXPECT_EQ(run.run().outcome, Outcome::depth_reached);
    run.options.max_depth = 16;
    run.options.pass_length = 6;
    return run;
  };
  const SimulatedRun clean = before_long_pass();
  EXPECT_EQ(clean.run().outcome, Outcome::depth_reached);
  SimulatedRun run = before_long_pass();
  run.disk->lose_power_at(std::midpoint(run.disk->steps(), clean.disk->steps()));
  EXPECT_THROW(static_cast<void>(run.run()), StorageError);
  run.disk->reboot(0);
  run.options.pass_length = 1;
  run.options.max_depth = 18;
  const auto search = run.open();
  EXPECT_EQ(search->context().setup.budget.longest_pass, 6U);
  EXPECT_EQ(search->run().histogram, published_histogram("3x3", 18));
  EXPECT_EQ(search->state().depths[16].pass_length, 6U);
  EXPECT_EQ(search->state().depths[18].pass_length, 1U);
}

TEST(Passes, ALengthThatCannotHoldGetsAWarning) {
  SimulatedRun run(Puzzle({2, 2}));
  std::size_t warnings = 0;
  run.options.on_warning = [&](const std::string& /*text*/) { ++warnings; };
  run.options.pass_length = 2;
  static_cast<void>(run.open());
  EXPECT_EQ(warnings, 0U);
  run.settings.stores_every_ball = true;
  static_cast<void>(run.open());
  EXPECT_EQ(warnings, 1U);
}

TEST(Passes, ALengthPastTheLimitIsRefused) {
  for (const std::size_t length : {std::size_t{0}, max_pass_length + 1}) {
    SearchOptions options;
    options.pass_length = length;
    EXPECT_THROW(enumerate(Puzzle({2, 2}), options), InputError);
  }
}

}  // namespace
}  // namespace tilecensus
