// Whole searches that have to compress, or to recode what they hold, to stay within a disk limit.
#include "tests/search/search_helpers.hpp"
#include "tests/support/published.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

SimulatedRun run_of_3x4(Compression compression, std::size_t max_depth) {
  SimulatedRun run(Puzzle({3, 4}));
  run.options.compression = compression;
  run.options.max_depth = max_depth;
  run.options.threads = 2;
  run.settings.least_costly_bytes = 0;
  run.settings.disk.least_commit_bytes = 1 << 12;
  return run;
}

/// The sum over all depths.
DetailSums codings_of(SimulatedRun run) {
  DetailSums all;
  run.options.on_progress = [&](const Progress& progress) { all.add(progress); };
  EXPECT_EQ(run.run().histogram, published_histogram("3x4", run.options.max_depth.value_or(0)));
  return all;
}

std::uint64_t live_bytes_of(const SimulatedRun& run) {
  return run.open_store()->usage().live_bytes;
}

TEST(TightDisk, AutomaticCompressionIsFastIfThatFits) {
  const DetailSums codings = codings_of(run_of_3x4(Compression::automatic, 24));
  EXPECT_GT(codings.stored("fast"), 0);
  EXPECT_EQ(codings.stored("small") + codings.stored("brief") + codings.stored("voted"), 0);
}

TEST(TightDisk, AutomaticCompressionFitsWhereFastDoesNot) {
  SimulatedRun fast = run_of_3x4(Compression::fast, 30);
  codings_of(fast);
  const std::uint64_t limit_bytes = live_bytes_of(fast) / 10 * 7;

  SimulatedRun run = run_of_3x4(Compression::automatic, 30);
  run.options.disk_limit_bytes = limit_bytes;
  const DetailSums codings = codings_of(run);
  EXPECT_GT(codings.stored("fast"), 0);
  EXPECT_GT(codings.stored("brief"), 0);
  EXPECT_GT(codings.stored("voted"), 0);
}

/// A `fast` ball, and a limit that leaves too little space for the next one beside it.
SimulatedRun cornered_run(std::size_t depth) {
  SimulatedRun run(Puzzle({3, 4}));
  run.options.compression = Compression::fast;
  run.options.max_depth = depth;
  run.settings.least_costly_bytes = 0;
  run.settings.disk.least_commit_bytes = 1 << 10;
  EXPECT_EQ(run.run().outcome, Outcome::depth_reached);
  run.options.disk_limit_bytes = live_bytes_of(run) / 10 * 13;
  run.options.max_depth = depth + 1;
  run.options.compression = Compression::automatic;
  // A run keeps the compression that it was last given.
  const auto store = run.open_store();
  SearchState state = state_from_text(store->state());
  state.compression = Compression::automatic;
  store->set_state(to_text(state));
  store->commit();
  return run;
}

/// The stored bytes that the last depth read: less than the ball before it took, if that was recoded.
double fraction_read(const BlockSearch& search) {
  const auto depths = std::span(search.state().depths).last(2);
  return static_cast<double>(depths[1].decoded_bytes) / static_cast<double>(depths[0].ball_bytes);
}

TEST(TightDisk, RecodesTheStoredBall) {
  for (const std::size_t threads : {1, 3}) {
    SimulatedRun run = cornered_run(27);
    run.options.threads = threads;
    run.settings.disk.background_commits = threads > 1;
    const auto search = run.open();
    EXPECT_EQ(search->run().histogram, published_histogram("3x4", 28));
    EXPECT_LT(fraction_read(*search), 0.8);
  }
}

TEST(TightDisk, GivesUpWhenNothingShrinksAndResumesWithMore) {
  SimulatedRun run = run_of_3x4(Compression::automatic, 26);
  run.options.disk_limit_bytes = 200'000;
  EXPECT_THROW(static_cast<void>(run.run()), OutOfSpaceError);
  run.options.disk_limit_bytes = no_disk_limit;
  codings_of(run);
}

TEST(TightDisk, SurvivesFaultsWhileItRecodes) {
  constexpr std::size_t depth = 22;
  constexpr std::uint64_t faults = 24;
  const std::vector<std::uint64_t> expected = published_histogram("3x4", depth + 1);
  const SimulatedRun clean = cornered_run(depth);
  const std::uint64_t first_step = clean.disk->steps();
  {
    const auto search = clean.open();
    EXPECT_EQ(search->run().histogram, expected);
    ASSERT_LT(fraction_read(*search), 0.95);
  }
  for (std::uint64_t fault = 0; fault < faults && !HasFailure(); ++fault) {
    SCOPED_TRACE(fault);
    SimulatedRun run = cornered_run(depth);
    const std::uint64_t step = run.disk->steps() + (clean.disk->steps() - first_step) * fault / faults;
    const bool cuts_power = fault % 2 == 0;
    if (cuts_power) {
      run.disk->lose_power_at(step);
    } else {
      run.disk->fail_at(step, SimulatedDisk::Fault::short_write, SimulatedDisk::Lasting::yes);
    }
    try {
      static_cast<void>(run.run());
    } catch (const StorageError&) {
      EXPECT_GT(run.disk->faults_struck(), 0U);
    }
    cuts_power ? run.disk->reboot(fault) : run.disk->heal();
    run.options.disk_limit_bytes = no_disk_limit;
    EXPECT_EQ(run.run().histogram, expected);
  }
}

}  // namespace
}  // namespace tilecensus
