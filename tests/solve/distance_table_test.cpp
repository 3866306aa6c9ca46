#include "enumerator/solve/tables/distance_table.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "enumerator/solve/method.hpp"
#include "enumerator/solve/tables/table_builder.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/random_position.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/simulated_disk.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

class DistanceTableTest : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path path() const { return folder_.path() / "table"; }

  [[nodiscard]] double bits_per_state(const Census& census) const {
    return 8.0 * static_cast<double>(std::filesystem::file_size(path())) /
           static_cast<double>(census.states());
  }

  /// The solutions pass through most positions.
  Census check_distances(const Puzzle& puzzle, const SearchOptions& options = {}) {
    SCOPED_TRACE(to_string(puzzle));
    Census census = enumerate_with_table(puzzle, options, path());
    DistanceTable table(path(), 1 << 20);
    EXPECT_EQ(table.header().puzzle, puzzle);
    const auto distances = all_distances(puzzle);
    std::size_t index = 0;
    for (const auto& [position, distance] : distances) {
      if (index++ % (distances.size() / 2000 + 1) == 0) {
        const Solution solution = table.solve(position);
        EXPECT_EQ(solution.size(), distance);
        replay(solution, position, puzzle.goal(), puzzle.graph(), puzzle.metric());
      }
    }
    return census;
  }

  [[nodiscard]] std::string bytes() const {
    std::string text(std::filesystem::file_size(path()), 0);
    std::ifstream(path(), std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size()));
    return text;
  }
  void overwrite(const std::string& text) const { std::ofstream(path(), std::ios::binary) << text; }

 private:
  TemporaryFolder folder_;
};

TEST_F(DistanceTableTest, SolvesTheEightPuzzleInBothMetrics) {
  EXPECT_LE(bits_per_state(check_distances(Puzzle({3, 3}))), 1.4);
  EXPECT_LE(bits_per_state(check_distances(Puzzle({3, 3}, Topology::plane, Metric::multi_tile))), 2.7);
}

TEST_F(DistanceTableTest, SolvesEveryKindOfPuzzle) {
  const Graph theta(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 5}, {0, 6}, {3, 6}});
  const Graph kite(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}, {0, 2}, {4, 5}, {5, 6}});
  for (const Puzzle& puzzle :
       {Puzzle({1, 1}), Puzzle({1, 2}), Puzzle({2, 2}), Puzzle({1, 7}, Topology::plane, Metric::multi_tile),
        Puzzle({1, 7}, Topology::cylinder), Puzzle({2, 3}, Topology::torus), Puzzle({3, 2}, Topology::mobius),
        Puzzle({2, 3}).with_goal(Position({3, 0, 1, 2, 5, 4})), Puzzle(theta), Puzzle(kite)}) {
    check_distances(puzzle);
    EXPECT_LT(bytes().size(), 4096);
  }
}

TEST_F(DistanceTableTest, FollowsTheLayoutOfItsSearch) {
  SearchOptions options;
  options.layout_variant = 1;
  options.threads = 3;
  EXPECT_LE(bits_per_state(check_distances(Puzzle({2, 4}), options)), 1.4);
}

// A small memory keeps only some of the table's pages.
TEST_F(DistanceTableTest, AgreesWithTheSearchOnASampleOfThreeByFour) {
  const Puzzle puzzle({3, 4});
  EXPECT_LE(bits_per_state(enumerate_with_table(puzzle, {}, path())), 1.4);
  DistanceTable table(path(), 1 << 16);
  const SolverOptions options{.on_note = [](auto&) {}, .on_progress = [](auto&) {}};
  const auto search = make_database_method(puzzle, options, {.large_placements = 100'000});
  std::mt19937 random(1);
  for (std::size_t moves = 1000; moves < 1012; ++moves) {
    PendingPosition task{scrambled_position(puzzle, moves, random)};
    search->solve(std::array{&task}, Effort::any, [](PendingPosition&) {});
    EXPECT_EQ(table.solve(task.position), task.answer.solution) << puzzle.format(task.position);
  }
}

TEST_F(DistanceTableTest, NoticesThatItIsCutOrOverwrittenWhileInUse) {
  const Puzzle puzzle({3, 3});
  const Position hardest({8, 6, 7, 2, 5, 4, 3, 0, 1});
  enumerate_with_table(puzzle.with_goal(Position({2, 3, 1, 4, 5, 6, 7, 8, 0})), {}, path());
  const std::string other = bytes();
  enumerate_with_table(puzzle, {}, path());
  const std::string sound = bytes();
  ASSERT_EQ(other.size(), sound.size());
  DistanceTable table(path());
  for (const std::string& content : {std::string(), other}) {
    overwrite(content);
    EXPECT_THROW(table.solve(hardest), DamageError);
  }
  overwrite(sound);
  EXPECT_EQ(table.solve(hardest).size(), 31);
}

TEST_F(DistanceTableTest, NoticesEveryChangedByteAndEveryCut) {
  const Position antipode({4, 5, 0, 1, 2, 3});
  enumerate_with_table(Puzzle({2, 3}), {}, path());
  const std::string sound = bytes();
  for (std::size_t index = 0; index < sound.size(); ++index) {
    std::string changed = sound;
    changed[index] = static_cast<char>(changed[index] ^ 0x10);
    overwrite(changed);
    EXPECT_THROW(DistanceTable(path()).solve(antipode), Error) << "changed byte " << index;
    overwrite(sound.substr(0, index));
    EXPECT_THROW(DistanceTable(path()).solve(antipode), Error) << "cut at " << index;
  }
}

TEST_F(DistanceTableTest, EndsItsWalkThroughNoiseWithSoundChecksums) {
  enumerate_with_table(Puzzle({2, 4}), {}, path());
  const TableHeader header = DistanceTable(path()).header();
  std::mt19937 random(1);
  std::vector<std::uint8_t> noise(header.body_bytes);
  for (int round = 0; round < 5; ++round) {
    std::ranges::generate(noise, [&] { return static_cast<std::uint8_t>(random()); });
    const std::unique_ptr<File> file = posix_file_system()->open(path(), Access::write);
    file->write(to_bytes(header).size(), noise, {});
    seal_table(*file, header);
    EXPECT_THROW(DistanceTable(path()).solve(Position({0, 7, 2, 1, 4, 3, 6, 5})), DamageError);
  }
}

TEST_F(DistanceTableTest, AStopEndsTheListingAndKeepsTheCensus) {
  std::stop_source stop;
  SearchOptions options;
  options.stop = stop.get_token();
  const auto on_census = [&](const Census& census) {
    EXPECT_EQ(census.states(), 42);
    stop.request_stop();
  };
  EXPECT_THROW(enumerate_with_table(Puzzle({1, 7}, Topology::cylinder), options, path(), on_census),
               StoppedError);
  EXPECT_TRUE(std::filesystem::is_empty(path().parent_path()));
}

/// A run on a simulated disk, whose steps come in a repeatable order.
struct SimulatedTableRun {
  std::shared_ptr<SimulatedDisk> disk = std::make_shared<SimulatedDisk>();
  SearchOptions options = [] {
    SearchOptions on_disk;
    on_disk.work_dirs = {"/work"};
    on_disk.threads = 1;
    return on_disk;
  }();
  std::function<void(const Census&)> on_census = {};

  [[nodiscard]] SimulatedDisk::Bytes table_of(const Puzzle& puzzle) const {
    SearchSettings settings;
    settings.disk.file_system = disk;
    settings.disk.background_commits = false;
    settings.disk.least_commit_bytes = 256;
    build_table(puzzle, options, "/simulated/table", settings, on_census);
    return disk->contents().at("/simulated/table");
  }
};

TEST(TableBuilder, LeavesTheDiskItsReserveUnlessThereIsALimit) {
  const Puzzle puzzle({3, 3});
  const std::uint64_t bytes = planned_table_bytes(puzzle);
  SimulatedTableRun run;
  run.disk->set_capacity("/simulated/table.partial", bytes + bytes / 20);
  EXPECT_TRUE(is_refused([&] { return run.table_of(puzzle); }, "--disk-limit"));
  run.options.disk_limit_bytes = bytes - 1;
  EXPECT_TRUE(is_refused([&] { return run.table_of(puzzle); }, "--disk-limit"));
  EXPECT_FALSE(run.disk->list("/work").has_value());
  run.options.disk_limit_bytes = bytes;
  run.options.work_dirs.clear();
  EXPECT_EQ(run.table_of(puzzle).size(), bytes);
}

TEST(TableBuilder, AFailedWriteLosesNoSearchInMemory) {
  const Puzzle puzzle({2, 3});
  SimulatedTableRun clean;
  clean.options.work_dirs.clear();
  static_cast<void>(clean.table_of(puzzle));
  for (const std::uint64_t steps_left : {clean.disk->steps() / 2, std::uint64_t{12}}) {
    SimulatedTableRun run{.options = clean.options};
    std::uint64_t states = 0;
    run.on_census = [&](const Census& census) { states = census.states(); };
    run.disk->lose_power_at(clean.disk->steps() - steps_left);
    EXPECT_THROW(static_cast<void>(run.table_of(puzzle)), StorageError);
    EXPECT_EQ(states, 360);
  }
}

TEST(TableBuilder, NeverSealsADamagedDraft) {
  for (const Puzzle& puzzle : {Puzzle({2, 3}), Puzzle({2, 3}, Topology::plane, Metric::multi_tile)}) {
    const SimulatedTableRun clean;
    const SimulatedDisk::Bytes expected = clean.table_of(puzzle);
    std::size_t refusals = 0;
    for (std::size_t tenth = 3; tenth < 10; ++tenth) {
      const SimulatedTableRun run;
      run.disk->lose_power_at(clean.disk->steps() * 3 / 4);
      EXPECT_THROW(static_cast<void>(run.table_of(puzzle)), StorageError);
      run.disk->heal();
      // A rotation keeps the number of set bits.
      SimulatedDisk::Bytes draft = run.disk->contents().at("/simulated/table.partial/table");
      std::uint8_t& byte = draft.at(draft.size() * tenth / 10);
      byte = std::rotl(byte, 1);
      run.disk->overwrite("/simulated/table.partial/table", draft);
      try {
        EXPECT_EQ(run.table_of(puzzle), expected);
      } catch (const DamageError&) {
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 0U) << to_string(puzzle);
  }
}

TEST(TableBuilder, ResumesToTheSameBytesAfterAKillOrAPowerCut) {
  for (const Metric metric : {Metric::single_tile, Metric::multi_tile}) {
    const Puzzle puzzle({2, 3}, Topology::plane, metric);
    const SimulatedTableRun clean;
    const SimulatedDisk::Bytes expected = clean.table_of(puzzle);
    const std::uint64_t steps = clean.disk->steps();
    // Closely at both ends, where the draft is made and published.
    for (std::uint64_t step = 0; step < steps; step += step < 16 || step + 32 > steps ? 1 : 127) {
      const SimulatedTableRun run;
      run.disk->lose_power_at(step);
      try {
        EXPECT_EQ(run.table_of(puzzle), expected);
      } catch (const StorageError&) {
        // The table is written in place, and relies on each byte being either the old or the new one.
        if (step % 2 == 0) {
          run.disk->reboot();
        } else {
          run.disk->heal();
        }
        EXPECT_EQ(run.table_of(puzzle), expected) << "power lost at step " << step;
      }
    }
  }
}

}  // namespace
}  // namespace tilecensus
