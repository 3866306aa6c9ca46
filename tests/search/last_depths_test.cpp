// The ends of searches that no test could run whole. They start from a made-up ball: a fixture, not a result.
#include <algorithm>
#include <map>
#include <random>
#include <sstream>

#include "enumerator/checkpoint/balls.hpp"
#include "storage/system/machine.hpp"
#include "tests/search/search_helpers.hpp"
#include "tests/support/hand_packed.hpp"
#include "tests/support/published.hpp"
#include "tests/support/sample_layouts.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// Stores the ball of an even depth, as every even state but the antipodes.
void fake_ball(const SimulatedRun& run, std::size_t depth, const std::vector<Position>& antipodes) {
  const auto store = run.open_store();
  SearchState state(run.puzzle, choose_layout(run.puzzle));
  const SearchSetup setup(run.puzzle, state.layout, run.options);
  const Layout& layout = setup.layout;
  const Routes routes(layout);
  WorkerPool workers(setup, *store);
  std::map<SliceId, PlainBlocks> holes;
  for (const Position& antipode : antipodes) {
    const auto [slice, block, bit] = layout.address(antipode);
    flip_bit(holes[slice].try_emplace(block, full_block(layout.shape())).first->second, bit);
  }
  workers.run([&] {
    for (const SliceId slice : setup.schedule.outputs(depth)) {
      RecordInfo record{.id = record_id(depth, slice), .count = layout.states_per_slice()};
      if (holes.contains(slice)) {
        HandPacked packed(layout.shape());
        for (std::uint32_t index = 0; index < layout.blocks_per_slice(); ++index) {
          const auto hole = holes[slice].find(BlockId{index});
          hole == holes[slice].end() ? packed.add_full(BlockId{index})
                                     : packed.add(hole->first, hole->second);
        }
        workers.worker().begin();
        workers.worker().add({packed.chunk()}, routes.into(slice, {}));
        record = workers.worker().finish(record.id, Coding::small);
      }
      workers.worker().store(record, Expiry::first);
      state.slice_counts.entries.push_back({slice, record.count});
    }
  });
  state.purpose = run.settings.purpose;
  state.kept_from = depth;
  state.by_blank.assign(depth + 1, std::vector<std::uint64_t>(run.puzzle.cells()));
  state.depths.resize(depth + 1);
  state.by_blank[depth][0] = factorial(run.puzzle.cells()) / 4 - antipodes.size();
  state.depths[depth].states = state.by_blank[depth][0];
  store->set_state(to_text(state));
  store->commit();
}

TEST(LastDepths, Of4x4) {
  std::vector<Position> antipodes;
  for (std::string line : published_lines("4x4-antipodes.txt")) {
    std::ranges::replace(line, '/', ' ');
    std::istringstream numbers(line);
    antipodes.emplace_back(std::vector<std::uint32_t>(std::istream_iterator<std::uint32_t>(numbers), {}));
  }
  std::ranges::sort(antipodes);
  SimulatedRun run(Puzzle({4, 4}));
  run.settings.disk.least_commit_bytes = 1 << 20;
  fake_ball(run, 78, antipodes);

  const Census census = run.run();
  ASSERT_EQ(census.radius(), 80U);
  EXPECT_EQ(census.histogram[79], 5'230'697'472'000U);
  EXPECT_EQ(census.histogram[80], 17U);
  EXPECT_EQ(census.states(), 10'461'394'944'000U);
  EXPECT_TRUE(census.antipodes == antipodes);
}

/// Every one of the 3,341,520 slices has a record, in up to four balls. That is too slow for the usual tests,
/// so `.ci/run` has a step for it.
TEST(LastDepths, DISABLED_Of3x6WithinItsMemory) {
  constexpr std::uint64_t memory_bytes = std::uint64_t{4} << 30;
  SimulatedRun run(Puzzle({3, 6}));
  run.options.memory_bytes = memory_bytes;
  run.settings.disk.least_commit_bytes = 1 << 20;
  const Layout layout(run.puzzle, choose_layout(run.puzzle));
  std::mt19937 random(1);
  std::vector<Position> antipodes;
  while (antipodes.size() < 3) {
    if (const Position position = random_reachable(run.puzzle, random); !layout.is_odd(position.blank())) {
      antipodes.push_back(position);
    }
  }
  std::ranges::sort(antipodes);
  fake_ball(run, 100, antipodes);

  run.options.max_depth = 102;
  EXPECT_EQ(run.run().outcome, Outcome::depth_reached);
  run.options.max_depth.reset();
  const Census census = run.run();
  ASSERT_EQ(census.radius(), 102U);
  EXPECT_EQ(census.histogram[101], 1'600'593'426'432'000U);
  EXPECT_EQ(census.states(), 3'201'186'852'864'000U);
  EXPECT_TRUE(census.antipodes == antipodes);
  EXPECT_LT(process_peak_memory_bytes(), memory_bytes);
  RecordProperty("peak_memory_bytes", std::to_string(process_peak_memory_bytes()));
}

}  // namespace
}  // namespace tilecensus
