#include <filesystem>
#include <fstream>

#include "enumerator/checkpoint/balls.hpp"
#include "tests/search/search_helpers.hpp"
#include "tests/support/published.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using DiskFault = SimulatedDisk::Fault;
using FaultLasts = SimulatedDisk::Lasting;

/// 2x2 runs to its end. 3x3, in two folders, is far from its end, so it erases its inputs as it goes. 2x4
/// makes several depths in a pass, in so little memory that it spills.
SimulatedRun swept_run(Shape shape) {
  SimulatedRun run{Puzzle(shape)};
  run.settings.disk.commit_interval = {};
  run.settings.least_costly_bytes = 0;
  if (shape == Shape{2, 4}) {
    run.options.max_depth = 7;
    run.options.pass_length = 4;
    run.settings.most_cache_bytes = 1024;
  } else if (shape.cells() > 4) {
    run.options.max_depth = 4;
    run.options.work_dirs.emplace_back("/second-folder");
  }
  return run;
}

void run_until_fault(const SimulatedRun& run) {
  try {
    static_cast<void>(run.run());
  } catch (const DamageError& error) {
    FAIL() << "a fault was taken for damage: " << error.what();
  } catch (const StorageError&) {
    EXPECT_GT(run.disk->faults_struck(), 0U);
  }
}

#ifdef TILECENSUS_SANITIZED
constexpr std::uint64_t stride = 7;  // The plain build takes every step, several times as fast.
#else
constexpr std::uint64_t stride = 1;
#endif

/// Strikes each I/O step of a whole run, then a step of its recovery, and lets the third attempt finish.
/// Each attempt compresses in another way, so the balls are mixed, and has its own pass length and memory.
void sweep(Shape shape, const std::function<void(SimulatedDisk&, std::uint64_t)>& strike,
           const std::function<void(SimulatedDisk&, std::uint64_t)>& recover) {
  SimulatedRun clean = swept_run(shape);
  const Census expected = oracle(clean.puzzle, clean.options.max_depth);
  DetailSums details;
  clean.options.on_progress = [&](const Progress& progress) { details.add(progress); };
  expect_same_census(clean.run(), expected);
  ASSERT_EQ(details.sums["spilled_bytes"] > 0, clean.options.pass_length.has_value());
  ASSERT_GT(clean.disk->syncs(), 30U);
  testing::Test::RecordProperty("steps_of_" + to_string(shape), static_cast<int>(clean.disk->steps()));
  const std::uint64_t own_stride = clean.options.pass_length ? 5 * stride : stride;  // It has far more steps.
  for (std::uint64_t step = 0; step < clean.disk->steps() && !testing::Test::HasFailure();
       step += own_stride) {
    SCOPED_TRACE(step);
    SimulatedRun run = swept_run(shape);
    const auto begin_attempt = [&](std::uint64_t attempt) {
      constexpr std::array ways{Compression::smallest, Compression::fast, Compression::small};
      run.options.compression = ways.at((step + attempt) % ways.size());
      if (run.options.pass_length && attempt > 0) {
        run.options.pass_length = 1 + (step + attempt) % 4;
        run.settings.most_cache_bytes = 1024 << step % 3;
      }
    };
    begin_attempt(0);
    strike(*run.disk, step);
    run_until_fault(run);
    recover(*run.disk, step);
    begin_attempt(1);
    strike(*run.disk, run.disk->steps() + step % 61);
    run_until_fault(run);
    recover(*run.disk, step + 1);
    begin_attempt(2);
    expect_same_census(run.run(), expected);
  }
}

constexpr std::array<Shape, 3> swept_shapes{{{2, 2}, {3, 3}, {2, 4}}};

TEST(FaultSweep, PowerCuts) {
  for (const Shape shape : swept_shapes) {
    sweep(
        shape, [](SimulatedDisk& disk, std::uint64_t step) { disk.lose_power_at(step); },
        [](SimulatedDisk& disk, std::uint64_t step) { disk.reboot(step % 2 * step); });
  }
}

class FailedSteps : public testing::TestWithParam<std::tuple<DiskFault, FaultLasts>> {};

TEST_P(FailedSteps, EveryCaseResumesToTheOracle) {
  for (const Shape shape : swept_shapes) {
    sweep(
        shape,
        [](SimulatedDisk& disk, std::uint64_t step) {
          disk.fail_at(step, std::get<0>(GetParam()), std::get<1>(GetParam()));
        },
        [](SimulatedDisk& disk, std::uint64_t /*step*/) { disk.heal(); });
  }
}

INSTANTIATE_TEST_SUITE_P(FaultSweep, FailedSteps,
                         testing::Combine(testing::Values(DiskFault::io_error, DiskFault::no_space,
                                                          DiskFault::short_write),
                                          testing::Values(FaultLasts::no, FaultLasts::yes)));

TEST(Resume, ObeysTheStoredLayoutAndExtendsAFinishedRun) {
  SimulatedRun run(Puzzle({3, 3}));
  run.options.max_depth = 12;
  const std::string layout = run.run().usage.layout;
  run.options.max_depth = 5;
  EXPECT_EQ(run.run().histogram, published_histogram("3x3", 5));
  run.options.max_depth.reset();
  run.options.symmetry = false;
  run.options.layout_variant = 3;
  run.options.kernel = Kernel::portable;
  run.options.threads = 3;
  const Census census = run.run();
  EXPECT_EQ(census.usage.layout, layout);
  EXPECT_EQ(census.histogram, published_histogram("3x3"));
  expect_same_census(run.run(), census);
}

TEST(Resume, ErasesWhatACrashLeftOfACompleteRun) {
  const SimulatedRun run(Puzzle({2, 3}));
  const Census census = run.run();
  {
    const auto store = run.open_store();
    const std::vector<std::uint8_t> bytes(100);
    store->put({.id = record_id(20, SliceId{0}), .stored_bytes = bytes.size(), .count = 1}, bytes,
               Expiry::first);
    store->commit();
  }
  expect_same_census(run.run(), census);
  EXPECT_TRUE(run.open_store()->list().empty());
}

TEST(Resume, RefusesAnotherPuzzleAndTouchesNothing) {
  SimulatedRun run(Puzzle({2, 4}));
  run.options.max_depth = 10;
  EXPECT_EQ(run.run().outcome, Outcome::depth_reached);
  const auto before = run.disk->contents();
  run.puzzle = Puzzle({4, 2});
  EXPECT_THROW(static_cast<void>(run.run()), InputError);
  EXPECT_TRUE(run.disk->contents() == before);
}

TEST(Resume, ASliceThatShrinksOrDecodesToAnotherCountIsCaught) {
  const auto tampered = [](const std::function<void(RecordStore&)>& tamper) {
    SimulatedRun run(Puzzle({3, 3}));
    run.options.max_depth = 15;
    EXPECT_EQ(run.run().outcome, Outcome::depth_reached);
    {
      const auto store = run.open_store();
      tamper(*store);
      store->commit();
    }
    run.options.max_depth.reset();
    return run.run();
  };
  const auto raise_counts = [](RecordStore& store) {
    SearchState state = state_from_text(store.state());
    for (SliceCount& entry : state.slice_counts.entries) {
      entry.states = 700;
    }
    store.set_state(to_text(state));
  };
  const auto miscount = [](RecordStore& store) {
    RecordInfo record = store.list().front();
    std::vector<std::uint8_t> bytes(record.stored_bytes);
    store.read(record.id, bytes);
    store.erase(record.id);
    ++record.count;
    store.put(record, bytes, Expiry::first);
  };
  const auto count_a_stray_slice = [](RecordStore& store) {
    SearchState state = state_from_text(store.state());
    state.slice_counts.entries.push_back({SliceId{1'000'000}, 1});
    store.set_state(to_text(state));
  };
  EXPECT_THROW(tampered(raise_counts), CheckError);
  EXPECT_THROW(tampered(count_a_stray_slice), DamageError);
  EXPECT_THROW(tampered(miscount), DamageError);
  EXPECT_THROW(tampered([](RecordStore& store) { store.set_state(R"({"version":6})"); }), InputError);
  EXPECT_THROW(tampered([](RecordStore& store) { store.set_state(R"({"version":1})"); }), DamageError);
}

/// The stored runs are never regenerated: every later release must resume them.
SimulatedRun stored_run(const std::string& name, Shape shape) {
  SimulatedRun run{Puzzle(shape)};
  const std::filesystem::path stored =
      std::filesystem::path(TILECENSUS_SOURCE_DIR) / "tests/checkpoints" / name;
  for (const auto& entry : std::filesystem::directory_iterator(stored)) {
    std::ifstream file(entry.path(), std::ios::binary);
    run.disk->overwrite(run.options.work_dirs.front() / entry.path().filename(),
                        {std::istreambuf_iterator<char>(file), {}});
  }
  run.options.compression = Compression::fast;
  return run;
}

TEST(Resume, AStoredRunOfVersion2WithVotedRecords) {
  const SimulatedRun run = stored_run("v2-3x3", {3, 3});
  {
    const auto store = run.open_store();
    EXPECT_EQ(state_from_text(store->state()).max_depth, 12U);
    const RecordInfo record = store->list().front();
    std::vector<std::uint8_t> bytes(record.stored_bytes);
    store->read(record.id, bytes);
    EXPECT_EQ(tagged_coding(bytes), Coding::voted);
  }
  EXPECT_EQ(run.run().histogram, published_histogram("3x3"));
}

TEST(Resume, StoredRunsOfVersion1ThatStoppedWithinADepth) {
  const auto resumed = [](const std::string& name, Shape shape, std::size_t max_depth) {
    SimulatedRun run = stored_run(name, shape);
    run.options.max_depth = max_depth;
    const auto search = run.open();
    EXPECT_GT(search->state().next_depth(), 10U);
    EXPECT_GT(search->state().fraction_done, 0);
    return search->run().histogram;
  };
  EXPECT_EQ(resumed("v1-4x4", {4, 4}, 16), published_histogram("4x4", 16));
  EXPECT_EQ(resumed("v1-3x4", {3, 4}, 100), published_histogram("3x4"));
}

TEST(Resume, AStoredRunOfVersion4With18Cells) {
  SimulatedRun run = stored_run("v4-3x6", {3, 6});
  run.options.max_depth = 12;
  EXPECT_EQ(run.open()->state().next_depth(), 7U);
  expect_same_census(run.run(), oracle(run.puzzle, 12));
}

TEST(Resume, ACheckpointHasNothingForEmptySlices) {
  const auto checkpoint_bytes = [](Shape shape) {
    SimulatedRun run{Puzzle(shape)};
    run.options.max_depth = 2;
    EXPECT_EQ(run.run().states(), 7U);
    return run.disk->open(run.options.work_dirs.front() / "checkpoint", Access::read)->size();
  };
  EXPECT_LT(checkpoint_bytes({3, 6}), 2 * checkpoint_bytes({3, 3}));
}

}  // namespace
}  // namespace tilecensus
