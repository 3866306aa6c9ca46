#include "enumerator/theorem/flood.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <stop_token>
#include <string>
#include <utility>

#include "enumerator/checkpoint/search_state.hpp"
#include "storage/records/disk_store.hpp"
#include "tests/support/thread_network.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

class FloodInFolder : public testing::Test {
 protected:
  FloodInFolder() {
    options.work_dirs = {testing::TempDir() + "tilecensus-flood-" + std::to_string(getpid())};
  }
  ~FloodInFolder() override { std::filesystem::remove_all(options.work_dirs.front()); }

  /// Nothing if the flood was not over by then.
  std::optional<std::vector<FloodedComponent>> flood_until_after_depth(std::size_t depth,
                                                                       const Cluster& cluster = {}) {
    std::stop_source stop;
    SearchOptions stopping = options;
    stopping.cluster = cluster;
    stopping.stop = stop.get_token();
    stopping.on_progress = [&](const Progress& progress) {
      if (progress.finished && progress.finished->depth >= depth) {
        stop.request_stop();
      }
    };
    try {
      return flood(puzzle, theory_of(puzzle).invariant, stopping);
    } catch (const StoppedError&) {
      return std::nullopt;
    }
  }

  Puzzle puzzle{Shape{2, 2}};
  SearchOptions options;
};

TEST_F(FloodInFolder, GivesTheSameComponentsWhenStoppedAfterEveryDepth) {
  const std::vector<FloodedComponent> expected = flood(puzzle, theory_of(puzzle).invariant, {});
  std::size_t depth = 0;
  std::optional<std::vector<FloodedComponent>> resumed;
  while (!resumed) {
    resumed = flood_until_after_depth(depth++);
  }
  EXPECT_GT(depth, 14) << "each of the two components has seven layers";
  EXPECT_EQ(resumed, expected);
  EXPECT_EQ(flood(puzzle, theory_of(puzzle).invariant, options), expected)
      << "a finished folder keeps the answer";
}

TEST_F(FloodInFolder, GivesTheSameComponentsOnAChangingNumberOfRanks) {
  options.threads = 1;
  std::optional<std::vector<FloodedComponent>> resumed;
  for (std::size_t depth = 0; !resumed; ++depth) {
    const auto go_on = [&](const Cluster& cluster) { return flood_until_after_depth(depth, cluster); };
    resumed = on_ranks(1 + depth % 3, go_on).back();
  }
  EXPECT_EQ(resumed, flood(puzzle, theory_of(puzzle).invariant, {}));
}

TEST_F(FloodInFolder, KeepsNoHistoryOfTheEarlierComponents) {
  puzzle = Puzzle(Shape{1, 5}, Topology::cylinder);
  ASSERT_EQ(flood(puzzle, std::nullopt, options).size(), 6U);
  const SearchState state =
      state_from_text(read_snapshot(options.work_dirs.front()).value_or(StoreSnapshot()).state);
  EXPECT_EQ(state.states(), 120U);
  EXPECT_LT(state.depths.size() * 5, state.next_depth());
}

TEST_F(FloodInFolder, RefusesTheFolderOfAHalvedSearch) {
  enumerate(puzzle, options);
  EXPECT_THROW(flood(puzzle, std::nullopt, options), InputError);
}

}  // namespace
}  // namespace tilecensus
