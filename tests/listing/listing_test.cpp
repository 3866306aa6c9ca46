#include "tilecensus/listing.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include "enumerator/listing/block_positions.hpp"
#include "enumerator/listing/shuffle.hpp"
#include "tests/search/search_helpers.hpp"
#include "tests/support/alike_samples.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/status.hpp"

namespace tilecensus {
namespace {

using Positions = std::vector<Position>;

/// Each layer in numerical order, by a textbook search.
std::vector<Positions> plain_layers(const Puzzle& puzzle, std::size_t last_depth = 1000) {
  std::vector<Positions> layers;
  for (const auto& [position, distance] : all_distances(puzzle, last_depth)) {
    layers.resize(std::max(layers.size(), distance + 1));
    layers[distance].push_back(position);
  }
  return layers;
}

SearchOptions one_thread() {
  SearchOptions options;
  options.threads = 1;
  return options;
}

Positions listed(Layer& layer, std::uint64_t limit = UINT64_MAX) {
  Positions positions;
  layer.list([&](const Position& position) { positions.push_back(position); }, limit);
  return positions;
}

Positions sampled(Layer& layer, std::uint64_t count, std::uint64_t seed) {
  Positions positions;
  layer.sample([&](const Position& position) { positions.push_back(position); }, count, seed);
  return positions;
}

Positions sorted(Positions positions) {
  std::ranges::sort(positions);
  return positions;
}

void expect_layer(const Puzzle& puzzle, std::size_t depth, const Positions& expected,
                  const SearchOptions& options = one_thread()) {
  SCOPED_TRACE(to_string(puzzle) + ", depth " + std::to_string(depth));
  Layer layer(puzzle, depth, options);
  EXPECT_EQ(layer.size(), expected.size());
  EXPECT_TRUE(sorted(listed(layer)) == expected);
  EXPECT_TRUE(sorted(sampled(layer, expected.size() + 1, depth)) == expected);
}

/// The first two depths have no earlier ball, and the last have full slices.
void expect_layers_of_the_oracle(const Puzzle& puzzle, const SearchOptions& options = one_thread()) {
  const std::vector<Positions> layers = plain_layers(puzzle);
  const std::size_t radius = layers.size() - 1;
  for (const std::size_t depth : std::set<std::size_t>{0, 1, 2, radius * 2 / 3, radius - 1, radius}) {
    if (depth <= radius) {
      expect_layer(puzzle, depth, layers[depth], options);
    }
  }
  const Census census = oracle(puzzle);
  EXPECT_EQ(census.radius(), radius);
  EXPECT_EQ(census.histogram[radius * 2 / 3], layers[radius * 2 / 3].size());
}

std::uint64_t least_memory(const Puzzle& puzzle) {
  SearchOptions options;
  const auto set_up = [&] { return SearchSetup(puzzle, choose_layout(puzzle), options); };
  for (std::uint64_t bytes = program_bytes;; bytes += 64 << 10) {
    options.memory_bytes = bytes;
    if (!is_refused(set_up, "too small")) {
      return bytes;
    }
  }
}

/// Pearson's statistic over its degrees of freedom, for outcomes that should be equally likely.
template <class Outcome>
double chi_square_ratio(const std::map<Outcome, std::size_t>& counts, double expected) {
  double sum = 0;
  for (const auto& [outcome, count] : counts) {
    sum += std::pow(static_cast<double>(count) - expected, 2) / expected;
  }
  return sum / static_cast<double>(counts.size() - 1);
}

TEST(Listing, SmallBoardsOfEveryKindEqualTheOracle) {
  for (const Shape shape : std::vector<Shape>{{1, 1}, {1, 5}, {2, 2}, {2, 3}, {3, 2}}) {
    for (const Cell blank : std::set{shape.cells() - 1, shape.cells() / 4}) {
      const Position goal = Position::ordered(shape.cells(), blank);
      expect_layers_of_the_oracle(Puzzle(shape, Topology::plane, Metric::multi_tile).with_goal(goal));
      for (const auto topology : {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
        expect_layers_of_the_oracle(Puzzle(shape, topology).with_goal(goal));
      }
    }
  }
}

TEST(Listing, TakesAlikeTilesOnTheAxesOrInAWideClass) {
  for (const auto& [goal, is_wide] : {std::pair(alike({7, 7, 3, 2, 200, 4, 5, 0}), false),
                                      std::pair(alike({1, 1, 1, 2, 2, 2, 2, 3, 3, 0}), true)}) {
    const Puzzle puzzle = Puzzle({2, goal.cells() / 2}).with_goal(goal);
    EXPECT_EQ(Layout(puzzle, choose_layout(puzzle)).shape().is_wide(), is_wide);
    expect_layers_of_the_oracle(puzzle);
  }
}

TEST(Listing, GraphsAndOtherGoalsEqualTheOracle) {
  expect_layers_of_the_oracle(theta_zero());
  expect_layers_of_the_oracle(with_diagonal({2, 3}));
  expect_layers_of_the_oracle(Puzzle({2, 4}).with_goal(Position({2, 1, 3, 7, 0, 4, 6, 5})));
}

TEST(Listing, SymmetriesAndTheLayoutChangeNoPosition) {
  const std::vector<std::pair<Puzzle, std::size_t>> cases{
      {Puzzle({3, 3}), 15},
      {Puzzle({3, 3}).with_goal(Position::ordered(9, 1)), 12},
      {Puzzle({3, 3}, Topology::plane, Metric::multi_tile), 8},
      {Puzzle({3, 3}, Topology::torus), 6},
      {Puzzle({4, 4}, Topology::torus), 5},
      {Puzzle({4, 4}), 9}};
  for (const auto& [puzzle, depth] : cases) {
    ASSERT_FALSE(choose_layout(puzzle).symmetries.empty()) << to_string(puzzle);
    const Positions expected = plain_layers(puzzle, depth).back();
    SearchOptions options = one_thread();
    expect_layer(puzzle, depth, expected, options);
    options.symmetry = false;
    options.layout_variant = 3;
    expect_layer(puzzle, depth, expected, options);
  }
}

TEST(Listing, TheLastLayerIsTheAntipodesAndLaterOnesAreEmpty) {
  const Puzzle puzzle({3, 3});
  expect_layer(puzzle, 31, {Position({6, 4, 7, 8, 5, 0, 3, 2, 1}), Position({8, 6, 7, 2, 5, 4, 3, 0, 1})});
  EXPECT_EQ(Layer(puzzle, 31).radius(), std::nullopt);
  for (const std::size_t depth : {32, 33, 1'000'000}) {
    Layer layer(puzzle, depth);
    EXPECT_EQ(layer.size(), 0);
    EXPECT_EQ(layer.radius(), 31);
    EXPECT_TRUE(listed(layer).empty() && sampled(layer, 5, 0).empty());
  }
}

TEST(Listing, ALimitGivesTheStartOfTheList) {
  Layer layer(Puzzle({3, 3}), 7);
  const Positions all = listed(layer);
  ASSERT_EQ(all.size(), 62);
  for (std::ptrdiff_t limit = 0; limit <= 62; ++limit) {
    EXPECT_TRUE(listed(layer, limit) == Positions(all.begin(), all.begin() + limit)) << limit;
  }
}

TEST(Listing, StopsAndErrorsEndTheList) {
  std::stop_source stop;
  SearchOptions options;
  options.stop = stop.get_token();
  Layer layer(Puzzle({3, 3}), 20, options);
  EXPECT_THROW(layer.list([](const Position& /*position*/) { throw std::range_error("enough"); }),
               std::range_error);
  EXPECT_THROW(layer.list([&](const Position& /*position*/) { stop.request_stop(); }), StoppedError);
  EXPECT_THROW(sampled(layer, 1, 0), StoppedError);
  EXPECT_THROW(Layer(Puzzle({3, 3}), 20, options), StoppedError);

  options.engine = Engine::plain;
  EXPECT_TRUE(is_refused([&] { return Layer(Puzzle({3, 3}), 20, options); }, "--engine plain"));
}

TEST(BlockPositions, EqualTheLayoutsForAnyJumpsInABlock) {
  const Puzzle puzzle({4, 4}, Topology::torus);
  const Layout layout(puzzle, choose_layout(puzzle));
  BlockPositions positions(layout);
  std::mt19937 random(1);
  for (int blocks = 0; blocks < 20; ++blocks) {
    Address address{static_cast<SliceId>(random() % layout.slices()),
                    static_cast<BlockId>(random() % layout.blocks_per_slice())};
    const std::vector<SliceImage> images = layout.images(address.slice);
    positions.enter(images, address.block);
    for (int bits = 0; bits < 200; ++bits) {
      address.bit = static_cast<BitId>(random() % layout.shape().states());
      positions.move_to(address.bit);
      for (std::size_t image = 0; image < images.size(); ++image) {
        ASSERT_TRUE(positions.position(image) ==
                    layout.symmetry(images[image].symmetry).image(layout.position(address)));
      }
    }
  }
}

// The bounds on each ratio lie about four standard deviations from its mean of 1.

TEST(Sample, EveryPositionIsAsLikelyInMirroredSlicesAsInSymmetricOnes) {
  const Puzzle puzzle({3, 3});
  const Layout layout(puzzle, choose_layout(puzzle));
  Layer layer(puzzle, 10, one_thread());
  const auto is_in_symmetric_slice = [&](const Position& position) {
    return layout.images(layout.address(position).slice).size() == 1;
  };
  const Positions all = listed(layer);
  ASSERT_EQ(all.size(), 286);
  ASSERT_TRUE(std::ranges::any_of(all, is_in_symmetric_slice));

  std::map<Position, std::size_t> counts;
  for (std::uint64_t seed = 0; seed < 1430; ++seed) {
    for (const Position& position : sampled(layer, 10, seed)) {
      ++counts[position];
    }
  }
  EXPECT_EQ(counts.size(), 286);
  EXPECT_NEAR(chi_square_ratio(counts, 50), 1, 0.35);
}

TEST(Sample, EveryOrderOfAShuffleIsAsLikely) {
  std::map<std::vector<std::uint64_t>, std::size_t> counts;
  for (std::uint64_t seed = 0; seed < 6000; ++seed) {
    const SeededPermutation shuffle(5, seed);
    ++counts[{shuffle[0], shuffle[1], shuffle[2], shuffle[3], shuffle[4]}];
  }
  EXPECT_EQ(counts.size(), 120);
  EXPECT_NEAR(chi_square_ratio(counts, 50), 1, 0.52);
}

TEST(Sample, NeighboursInAHugeShuffleAreIndependent) {
  constexpr std::uint64_t sixteenth = 49'012'224'288;  // About that of the widest layer of 4x4.
  const SeededPermutation shuffle(16 * sixteenth, 1);
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> counts;
  for (std::uint64_t pair = 0; pair < 12'800; ++pair) {
    ++counts[{shuffle[2 * pair] / sixteenth, shuffle[2 * pair + 1] / sixteenth}];
  }
  EXPECT_EQ(counts.size(), 256);
  EXPECT_NEAR(chi_square_ratio(counts, 50), 1, 0.35);
}

TEST(Sample, ThreadsMemoryKernelsAndCompressionChangeNothing) {
  const Puzzle puzzle({3, 3});
  Layer first(puzzle, 22, one_thread());
  const Positions sample = sampled(first, 10'000, 7);
  const Positions list = listed(first);
  EXPECT_EQ(std::set(sample.begin(), sample.end()).size(), 10'000);
  EXPECT_TRUE(sampled(first, 20, 7) == Positions(sample.begin(), sample.begin() + 20));
  EXPECT_FALSE(sampled(first, 20, 8) == sampled(first, 20, 7));

  std::vector<SearchOptions> others(3);
  others[0].threads = 3;
  others[1].kernel = Kernel::portable;
  others[1].memory_bytes = least_memory(puzzle);  // The sample then takes several batches.
  others[2].compression = Compression::smallest;
  for (const SearchOptions& options : others) {
    Layer layer(puzzle, 22, options);
    EXPECT_TRUE(sampled(layer, 10'000, 7) == sample);
    EXPECT_TRUE(listed(layer) == list);
  }
}

class ListingOnDisk : public testing::Test {
 protected:
  ListingOnDisk() { options.work_dirs = {folder}; }

  const Puzzle puzzle{Shape{2, 3}};
  const std::vector<Positions> layers = plain_layers(puzzle);
  const TemporaryFolder parent;
  const std::filesystem::path folder = parent.path() / "work";
  SearchOptions options = one_thread();
};

TEST_F(ListingOnDisk, EveryMetricAndTopologyEqualsTheOracle) {
  expect_layers_of_the_oracle(Puzzle({2, 3}, Topology::plane, Metric::multi_tile), options);
  for (const auto topology : {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
    std::filesystem::remove_all(folder);
    expect_layers_of_the_oracle(Puzzle({2, 3}, topology), options);
  }
}

TEST_F(ListingOnDisk, TheMirrorChangesNoPosition) {
  for (const Metric metric : {Metric::single_tile, Metric::multi_tile}) {
    const Puzzle square({3, 3}, Topology::plane, metric);
    const Positions expected = plain_layers(square, 10).back();
    for (const bool symmetry : {true, false}) {
      std::filesystem::remove_all(folder);
      options.symmetry = symmetry;
      expect_layer(square, 10, expected, options);
    }
  }
}

TEST_F(ListingOnDisk, AFolderServesItsDepthAgainAndAnyLaterOne) {
  for (const std::size_t depth : {0, 1, 2, 7, 7, 8, 15}) {
    expect_layer(puzzle, depth, layers[depth], options);
  }
  EXPECT_TRUE(is_refused([&] { return Layer(puzzle, 14, options); }, "too far to list depth 14"));
  expect_layer(puzzle, 15, layers[15], options);
  EXPECT_GT(verify_run({folder}).records, 0);
  expect_layer(puzzle, 30, {}, options);
  expect_layer(puzzle, 22, {}, options);
  EXPECT_TRUE(is_refused([&] { return Layer(puzzle, 20, options); }, "too far"));
}

TEST_F(ListingOnDisk, FitsTheLeastLimitThatItsVerdictAllows) {
  const Puzzle torus(Shape{3, 4}, Topology::torus);
  options.compression = Compression::fast;
  options.max_depth = 17;
  options.disk_limit_bytes = 1;
  const DiskVerdict verdict =
      expected_disk_shortage(torus, options, std::nullopt, Purpose::listing).value_or(DiskVerdict());
  options.disk_limit_bytes = verdict.needed_bytes + verdict.margin_bytes;
  EXPECT_GT(Layer(torus, 17, options).size(), 0U);
}

TEST_F(ListingOnDisk, AFailedWriteOfTheListKeepsTheSearch) {
  const auto fail = [](const Position& /*position*/) { throw OutOfSpaceError("the output is full"); };
  EXPECT_THROW(Layer(puzzle, 9, options).list(fail), OutOfSpaceError);
  options.on_progress = [](const Progress& /*progress*/) { ADD_FAILURE() << "it searched again"; };
  expect_layer(puzzle, 9, layers[9], options);
}

TEST_F(ListingOnDisk, ASearchThatFoundTheRadiusStillGivesTheAntipodes) {
  EXPECT_EQ(Layer(puzzle, 99, options).radius(), 21);
  expect_layer(puzzle, 21, layers[21], options);
}

TEST_F(ListingOnDisk, ASearchThatIsStoppedAfterEveryDepthResumes) {
  std::size_t stops = 0;
  for (bool is_done = false; !is_done;) {
    std::stop_source stop;
    SearchOptions stopping = options;
    stopping.stop = stop.get_token();
    stopping.on_progress = [&](const Progress& progress) {
      if (progress.finished) {
        stop.request_stop();
      }
    };
    try {
      is_done = Layer(puzzle, 6, stopping).size() > 0;
    } catch (const StoppedError&) {
      ASSERT_LE(++stops, 6);
    }
  }
  EXPECT_EQ(stops, 6);
  expect_layer(puzzle, 6, layers[6], options);
}

TEST_F(ListingOnDisk, ARunsFolderIsRefusedAtAnyDepth) {
  options.max_depth = 10;
  enumerate(puzzle, options);
  for (const std::size_t depth : {5, 10, 15}) {
    EXPECT_TRUE(is_refused([&] { return Layer(puzzle, depth, options); }, "holds a run"));
  }
  options.max_depth.reset();
  expect_same_census(enumerate(puzzle, options), oracle(puzzle));
}

TEST_F(ListingOnDisk, RemovingLeavesOnlyOtherPeoplesFiles) {
  options.work_dirs = {folder / "first", folder / "second"};
  Layer layer(puzzle, 10, options);
  std::ofstream(folder / "second" / "notes.txt") << "mine";
  std::move(layer).remove_work_folders();
  const std::vector<std::filesystem::path> left(std::filesystem::recursive_directory_iterator(folder), {});
  EXPECT_THAT(left, testing::UnorderedElementsAre(folder / "second", folder / "second" / "notes.txt"));
}

}  // namespace
}  // namespace tilecensus
