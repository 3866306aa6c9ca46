// What a search leaves of its disks, what counts against its limit, and what a resume remembers.
#include "storage/system/disks.hpp"
#include "tests/search/search_helpers.hpp"
#include "tests/support/published.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::uint64_t disk_bytes = 400'000;

SimulatedRun run_on_a_small_disk() {
  SimulatedRun run(Puzzle({3, 4}));
  run.options.compression = Compression::fast;
  run.options.max_depth = 24;
  run.settings.disk.least_commit_bytes = 1 << 12;
  run.disk->set_capacity("/work-folder", disk_bytes);
  return run;
}

std::uint64_t bytes_on(const SimulatedDisk& disk) {
  std::uint64_t bytes = 0;
  for (const auto& [path, content] : disk.contents()) {
    bytes += content.size();
  }
  return bytes;
}

std::string why_it_stops(const SimulatedRun& run) {
  try {
    static_cast<void>(run.run());
  } catch (const OutOfSpaceError& error) {
    return error.what();
  }
  return "";
}

TEST(Reserve, IsATenthOfTheFreeSpaceUpTo20Gigabytes) {
  EXPECT_EQ(reserve_bytes(1000, 0), 100U);
  EXPECT_EQ(reserve_bytes(100, 900), 100U);
  EXPECT_EQ(reserve_bytes(5'000'000'000'000, 0), 20'000'000'000U);
  EXPECT_EQ(reserve_bytes(unlimited_bytes, 0), 0U);
}

TEST(Reserve, OutlastsAnyResumesUntilALimitIsGiven) {
  SimulatedRun run = run_on_a_small_disk();
  for (int start = 0; start < 4; ++start) {
    EXPECT_NE(why_it_stops(run).find("--disk-limit"), std::string::npos);
    EXPECT_LE(bytes_on(*run.disk), disk_bytes / 10 * 9);
    EXPECT_GT(bytes_on(*run.disk), disk_bytes / 10 * 7);
  }
  const std::uint64_t before = bytes_on(*run.disk);
  run.options.disk_limit_bytes = 2 * disk_bytes;
  EXPECT_NE(why_it_stops(run), "");
  EXPECT_GT(bytes_on(*run.disk), before);
}

TEST(Reserve, IsKeptByCompressingHarder) {
  SimulatedRun run = run_on_a_small_disk();
  run.options.compression = Compression::automatic;
  run.settings.least_costly_bytes = 0;
  constexpr std::uint64_t size = 2'200'000;
  run.disk->set_capacity("/work-folder", size);
  DetailSums codings;
  run.options.on_progress = [&](const Progress& progress) { codings.add(progress); };
  const Census census = run.run();
  EXPECT_EQ(census.histogram, published_histogram("3x4", 24));
  EXPECT_GT(codings.stored("small") + codings.stored("brief") + codings.stored("voted"), 0);
  EXPECT_LE(census.usage.peak_disk_bytes, size / 100 * 95);
}

// Many slices of few states each, whose checkpoint is a large part of the whole.
TEST(DiskLimit, CountsTheCheckpointItsDraftAndTheRestOfTheJob) {
  for (const std::uint64_t other_bytes : {0, 100'000}) {
    SimulatedRun run(Puzzle({3, 5}, Topology::torus));
    run.settings.disk.least_commit_bytes = 1 << 20;
    run.options.max_depth = 14;
    run.options.disk_limit_bytes = 300'000;
    run.options.other_disk_bytes = other_bytes;
    EXPECT_NE(why_it_stops(run).find("disk limit of 300 kB"), std::string::npos);
    const std::uint64_t draft_bytes = run.disk->contents().at("/work-folder/checkpoint").size();
    EXPECT_GT(draft_bytes, 20'000U);
    EXPECT_LE(bytes_on(*run.disk) + draft_bytes + other_bytes, 300'000U);
  }
}

TEST(Resume, KeepsTheLimitAndTheFolderOfTheResultUntilOthersAreGiven) {
  const TemporaryFolder folder;
  using Remembered = std::pair<std::optional<std::uint64_t>, std::optional<std::filesystem::path>>;
  const auto after_start_with = [&](std::optional<std::size_t> max_depth, const Remembered& given) {
    SearchOptions options;
    options.work_dirs = {folder.path()};
    options.max_depth = max_depth;
    std::tie(options.disk_limit_bytes, options.out_dir) = given;
    enumerate(Puzzle({2, 3}), options);
    const SearchState state = state_from_text(read_snapshot(folder.path()).value_or(StoreSnapshot()).state);
    return Remembered(state.disk_limit_bytes, state.out_dir);
  };
  const Remembered first(1 << 20, std::filesystem::current_path() / "caf\xe9");
  EXPECT_EQ(after_start_with(3, {1 << 20, "caf\xe9"}), first);
  EXPECT_EQ(after_start_with(3, {}), first);
  EXPECT_EQ(after_start_with(3, {2 << 20, std::nullopt}), Remembered(2 << 20, first.second));
  EXPECT_EQ(after_start_with({}, {no_disk_limit, "/other"}), Remembered(std::nullopt, "/other"));
  EXPECT_EQ(after_start_with({}, {std::nullopt, ""}), Remembered());
}

}  // namespace
}  // namespace tilecensus
