// A search across ranks, with threads for ranks and simulated disks.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <stop_token>
#include <vector>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/search/block_search.hpp"
#include "tests/search/search_helpers.hpp"
#include "tests/support/published.hpp"
#include "tests/support/sample_layouts.hpp"
#include "tests/support/simulated_disk.hpp"
#include "tests/support/thread_network.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using Hosts = std::vector<std::shared_ptr<SimulatedDisk>>;

Hosts hosts_with_own_disks(std::size_t count) {
  Hosts hosts(count);
  std::ranges::generate(hosts, [] { return std::make_shared<SimulatedDisk>(); });
  return hosts;
}

class Ranks : public testing::Test {
 protected:
  Ranks() { options.threads = 1; }

  /// Rank K has the disk of host K modulo their number. Without hosts, the search is in memory.
  std::vector<Census> search(std::size_t ranks, const Hosts& hosts = {}) {
    return on_ranks(ranks, [&](const Cluster& cluster) {
      SearchOptions own = options;
      own.cluster = cluster;
      SearchSettings settings;
      settings.least_costly_bytes = 0;
      settings.layout = chosen_layout;
      if (cluster.rank() == 0) {
        own.on_progress = [&](const Progress& progress) { codings.add(progress); };
      }
      if (!hosts.empty()) {
        own.work_dirs = {"/w"};
        settings.disk.file_system = hosts[cluster.rank() % hosts.size()];
        settings.disk.least_commit_bytes = 256;  // So that there are commits within a depth.
        settings.disk.background_commits = false;
      }
      adjust(cluster.rank(), own);
      return run_block_search(puzzle, own, settings);
    });
  }

  void expect_right(const std::vector<Census>& results) const {
    SearchOptions plain = options;
    plain.engine = Engine::plain;
    const Census expected = enumerate(puzzle, plain);
    for (const Census& census : results) {
      EXPECT_EQ(census.outcome, expected.outcome);
      EXPECT_EQ(census.by_blank, expected.by_blank);
      EXPECT_EQ(census.antipodes, expected.antipodes);
    }
  }

  void search_to_depth(std::size_t depth, std::size_t ranks, const Hosts& hosts) {
    options.max_depth = depth;
    expect_right(search(ranks, hosts));
    options.max_depth.reset();
  }

  Puzzle puzzle{Shape{2, 3}};
  SearchOptions options;
  std::optional<LayoutSpec> chosen_layout;
  DetailSums codings;
  std::function<void(std::size_t rank, SearchOptions&)> adjust = [](std::size_t, SearchOptions&) {};
};

TEST_F(Ranks, AgreeWithThePlainSearchOnEveryKindOfPuzzle) {
  std::size_t ranks = 2;
  for (const Puzzle& each :
       {Puzzle(Shape{3, 3}), Puzzle(Shape{3, 3}, Topology::plane, Metric::multi_tile),
        Puzzle(Shape{2, 4}, Topology::cylinder), Puzzle(Shape{3, 3}, Topology::torus),
        Puzzle(Shape{2, 3}, Topology::mobius), Puzzle(Shape{1, 4}), Puzzle(Shape{1, 1})}) {
    SCOPED_TRACE(to_string(each));
    puzzle = each;
    expect_right(search(2 + ranks++ % 3));
  }
}

TEST_F(Ranks, ReadEachOthersVotedSlicesAndMixedBalls) {
  puzzle = Puzzle(Shape{3, 3});
  const Hosts shared = hosts_with_own_disks(1);
  options.compression = Compression::smallest;
  search_to_depth(15, 3, shared);
  EXPECT_GT(codings.stored("voted"), 0);
  adjust = [](std::size_t rank, SearchOptions& own) {
    own.compression = std::array{Compression::smallest, Compression::fast, Compression::small}.at(rank % 3);
  };
  search_to_depth(20, 4, shared);
  expect_right(search(2, shared));
  EXPECT_GT(codings.stored("fast"), 0);
}

TEST_F(Ranks, ShareAndRegroupALayoutWithSeveralFixedClasses) {
  puzzle = Puzzle(Shape{2, 4});
  chosen_layout = with_further_fixed_classes(puzzle);
  const Hosts shared = hosts_with_own_disks(1);
  search_to_depth(20, 3, shared);
  expect_right(search(2, shared));
}

TEST_F(Ranks, MixTheirCodingsToFitALimit) {
  puzzle = Puzzle(Shape{3, 4});
  options.max_depth = 27;
  options.disk_limit_bytes = 3'000'000;
  EXPECT_EQ(search(2, hosts_with_own_disks(2)).front().histogram, published_histogram("3x4", 27));
  EXPECT_GT(codings.stored("fast"), 0);
  EXPECT_GT(codings.stored("voted"), 0);
}

TEST_F(Ranks, MayOutnumberTheSegments) {
  puzzle = Puzzle(Shape{2, 2});
  const Layout layout(puzzle, choose_layout(puzzle));
  expect_right(search(layout.slices() / layout.slices_per_segment() + 2, hosts_with_own_disks(2)));
}

TEST_F(Ranks, ResumeAfterAPowerCutAtAnyStage) {
  adjust = [](std::size_t rank, SearchOptions& own) {
    own.compression = rank == 1 ? Compression::smallest : Compression::fast;
  };
  const Hosts clean = hosts_with_own_disks(3);
  search(3, clean);
  constexpr std::uint64_t cuts = 12;
  for (std::uint64_t cut = 0; cut < cuts; ++cut) {
    SCOPED_TRACE(cut);
    const Hosts hosts = hosts_with_own_disks(3);
    hosts[cut % 3]->lose_power_at(clean[cut % 3]->steps() * cut / (cuts + 1));
    EXPECT_THROW(search(3, hosts), StorageError);
    for (const auto& host : hosts) {
      host->reboot(cut);
    }
    expect_right(search(3, hosts));
  }
}

TEST_F(Ranks, TakeOverInTheMidstOfALongPass) {
  puzzle = Puzzle(Shape{2, 4});
  options.pass_length = 5;
  const Hosts clean = hosts_with_own_disks(1);
  search(1, clean);
  std::size_t long_passes = 0;
  for (std::uint64_t tenths = 1; tenths < 5; ++tenths) {
    const Hosts shared = hosts_with_own_disks(1);
    shared[0]->lose_power_at(clean[0]->steps() * tenths / 10);
    EXPECT_THROW(search(1, shared), StorageError);
    shared[0]->reboot(0);
    SimulatedRun stopped(puzzle);
    stopped.options.work_dirs = {"/w"};
    stopped.settings.disk.file_system = shared[0];
    {
      const auto store = stopped.open_store();
      const std::size_t next = state_from_text(store->state()).next_depth();
      long_passes += deepest_stored(*store, next) > next ? 1 : 0;
    }
    expect_right(search(2, shared));
  }
  EXPECT_GT(long_passes, 0U);
}

TEST_F(Ranks, DropWhatTheyMadeBeyondAnUnsettledBall) {
  const Hosts hosts = hosts_with_own_disks(2);
  search_to_depth(8, 2, hosts);
  {
    DiskStoreOptions disk;
    disk.folders = rank_folders({"/w"}, 1);
    disk.file_system = hosts[1];
    const auto store = open_disk_store(disk);
    store->put({.id = record_id(10, SliceId{0}), .count = 1}, {}, Expiry::first);
    store->commit();
  }
  expect_right(search(2, hosts));
}

TEST_F(Ranks, MayChangeInNumberOnASharedDisk) {
  puzzle = Puzzle(Shape{2, 4});
  const Hosts shared = hosts_with_own_disks(1);
  std::size_t depth = 0;
  for (const std::size_t ranks : {1, 4, 2, 3, 1, 4, 3}) {
    search_to_depth(depth += 5, ranks, shared);
  }
  expect_right(search(2, shared));
}

TEST_F(Ranks, SurviveAPowerCutWhileTheirNumberChanges) {
  bool was_cut = true;
  for (std::uint64_t step = 0; was_cut; step += 13) {
    SCOPED_TRACE(step);
    const Hosts shared = hosts_with_own_disks(1);
    search_to_depth(6, 3, shared);
    shared[0]->lose_power_at(shared[0]->steps() + step);
    options.max_depth = 6;
    try {
      search(step % 2 == 0 ? 2 : 4, shared);
      was_cut = false;
    } catch (const StorageError&) {
      was_cut = true;
    }
    shared[0]->reboot(step);
    search_to_depth(8, 1 + step % 3, shared);
  }
}

TEST_F(Ranks, RefuseToGoOnWithoutAFolder) {
  const Hosts hosts = hosts_with_own_disks(3);
  search_to_depth(8, 3, hosts);
  EXPECT_THROW(search(2, hosts), InputError);
  EXPECT_THROW(search(1, hosts), InputError);
  EXPECT_THROW(search(1, {hosts[1]}), InputError);
  EXPECT_THROW(search(3, {hosts[0], hosts[2], hosts[1]}), InputError);
  expect_right(search(4, hosts));
}

TEST_F(Ranks, NoticeAStaleFolder) {
  puzzle = Puzzle(Shape{2, 4});
  const Hosts early = hosts_with_own_disks(2);
  const Hosts late = hosts_with_own_disks(2);
  search_to_depth(19, 2, early);
  search_to_depth(20, 2, late);
  EXPECT_THROW(search(2, {late[0], early[1]}), DamageError);
}

TEST_F(Ranks, RefuseDifferentJobs) {
  adjust = [](std::size_t rank, SearchOptions& own) { own.max_depth = 5 + rank; };
  EXPECT_THROW(search(2), InputError);
}

TEST_F(Ranks, AllStopWhenOneIsAskedTo) {
  puzzle = Puzzle(Shape{2, 4});
  const Hosts hosts = hosts_with_own_disks(3);
  std::stop_source stop;
  adjust = [&](std::size_t rank, SearchOptions& own) {
    if (rank == 2 && !stop.stop_requested()) {
      own.stop = stop.get_token();
      own.on_progress = [&](const Progress& progress) {
        if (progress.depth == 10) {
          stop.request_stop();
        }
      };
    }
  };
  for (const Census& census : search(3, hosts)) {
    EXPECT_EQ(census.outcome, Outcome::stopped);
  }
  expect_right(search(3, hosts));
}

TEST_F(Ranks, AllEndWhenOneDiskIsFull) {
  puzzle = Puzzle(Shape{2, 4});
  const Hosts hosts = hosts_with_own_disks(3);
  adjust = [](std::size_t rank, SearchOptions& own) { own.disk_limit_bytes = rank == 1 ? 500 : 1 << 30; };
  EXPECT_THROW(search(3, hosts), OutOfSpaceError);
  // That rank remembers its own limit, and the others theirs.
  adjust = [](std::size_t, SearchOptions&) {};
  EXPECT_THROW(search(3, hosts), OutOfSpaceError);
  adjust = [](std::size_t rank, SearchOptions& own) {
    own.disk_limit_bytes = rank == 1 ? std::optional(no_disk_limit) : std::nullopt;
  };
  expect_right(search(3, hosts));
}

TEST_F(Ranks, EraseWhatIsDeadBeforeTheyReceive) {
  puzzle = Puzzle(Shape{2, 4});
  const Hosts shared = hosts_with_own_disks(1);
  search_to_depth(12, 2, shared);
  constexpr std::uint64_t limit_bytes = 1 << 20;
  {
    DiskStoreOptions disk;
    disk.folders = {"/w"};
    disk.file_system = shared[0];
    const auto store = open_disk_store(disk);
    const std::vector<std::uint8_t> dead(limit_bytes);
    store->put({.id = record_id(11, SliceId{0}), .stored_bytes = dead.size(), .count = 1}, dead,
               Expiry::first);
    store->commit();
  }
  options.disk_limit_bytes = limit_bytes;
  expect_right(search(1, shared));
}

TEST_F(Ranks, ShareTheFreeSpaceOfTheirDisk) {
  const Hosts shared = hosts_with_own_disks(1);
  search_to_depth(3, 3, shared);
  EXPECT_EQ(visible_ranks("/w", *shared[0]), (std::vector<std::size_t>{0, 1, 2}));
  options.work_dirs = {"/w"};
  SearchSettings settings;
  settings.disk.file_system = shared[0];
  const SearchSetup setup(puzzle, layout_for(puzzle, options), options, settings);
  shared[0]->set_capacity("/w", 30'000'000);
  EXPECT_NEAR(static_cast<double>(StoreBudget(setup, std::nullopt, 3).usable_bytes()), 9e6, 1e5);
}

}  // namespace
}  // namespace tilecensus
