#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "storage/records/frontier_file.hpp"
#include "storage/records/pacing.hpp"
#include "storage/records/run_files.hpp"
#include "tests/records/store_helpers.hpp"

namespace tilecensus::store_tests {
namespace {

constexpr std::uint32_t records_per_set = 400;
constexpr std::uint64_t bytes_per_record = 12000;

/// Writes a set from several threads. Unless it is the first, each record replaces one of the set before.
/// Returns how many of the threads were stopped by a storage error.
int write_set(RecordStore& store, std::uint32_t set, int thread_count) {
  std::atomic<std::uint32_t> next = 0;
  std::atomic<int> stopped = 0;
  const auto work = [&] {
    try {
      for (std::uint32_t index = next++; index < records_per_set; index = next++) {
        put_record(store, {set, index}, bytes_per_record,
                   static_cast<Expiry>(index * 0xffff / records_per_set));
        if (set > 0) {
          EXPECT_TRUE(reads_back(store, info_of({set - 1, index}, bytes_per_record)));
          store.erase({set - 1, index});
        }
      }
    } catch (const StorageError&) {
      ++stopped;
    }
  };
  std::vector<std::thread> threads(static_cast<std::size_t>(thread_count));
  for (std::thread& thread : threads) {
    thread = std::thread(work);
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  return stopped;
}

void expect_a_replacement_to_free_space(RecordStore& store, RecordId id, std::uint64_t size) {
  const std::uint64_t live_bytes = store.usage().live_bytes;
  RecordInfo info = info_of(id, size);
  EXPECT_EQ(store.records_in_file_of(id), std::vector{info});
  info.stored_bytes = 10;
  store.put(info, payload_of(info), Expiry::first);
  store.commit();
  EXPECT_TRUE(reads_back(store, info));
  EXPECT_EQ(store.usage().live_bytes, live_bytes - size + 10);
  EXPECT_EQ(store.usage().bytes, store.usage().live_bytes);
}

void expect_the_contract(RecordStore& store) {
  put_record(store, {2, 0}, 100);
  put_record(store, {1, 7}, 0);
  put_record(store, {1, 3}, 300'000);
  EXPECT_THROW(put_record(store, {1, 3}, 5), std::invalid_argument);
  EXPECT_EQ(store.list(), (std::vector{info_of({1, 3}, 300'000), info_of({1, 7}, 0), info_of({2, 0}, 100)}));
  expect_all_to_read_back(store);
  expect_a_replacement_to_free_space(store, {2, 0}, 100);
  for (const RecordInfo& info : store.list()) {
    store.erase(info.id);
  }
  store.commit();
  EXPECT_THROW(store.erase({1, 3}), std::out_of_range);
  EXPECT_EQ(store.usage().bytes, 0U);
  EXPECT_GE(store.usage().peak_bytes, 300'100U);
}

TEST(MemoryStore, KeepsTheContract) {
  expect_the_contract(*make_memory_store(1 << 20));
}
TEST(DiskStore, KeepsTheContract) {
  const auto store = Rig().open();
  EXPECT_EQ(store->state(), "");
  store->set_state("text");
  expect_the_contract(*store);
  EXPECT_EQ(store->state(), "text");
}

TEST(MemoryStore, KeepsItsLimit) {
  const auto store = make_memory_store(100);
  put_record(*store, {0, 0}, 100);
  EXPECT_THROW(put_record(*store, {0, 1}, 1), OutOfMemoryError);
  store->erase({0, 0});
  put_record(*store, {0, 1}, 100);
  EXPECT_EQ(store->usage().peak_bytes, 100U);
}

TEST(MemoryStore, ReturnsErasedRecordsToTheSystem) {
  const auto resident_pages = [] {
    std::int64_t mapped = 0;
    std::int64_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident;
  };
  constexpr std::uint32_t records = 800;
  constexpr std::uint64_t record_bytes = 60'000;
  const auto store = make_memory_store(records * record_bytes);
  const Bytes payload(record_bytes, 1);
  for (std::uint32_t index = 0; index < records; ++index) {
    store->put(info_of({0, index}, record_bytes), payload, Expiry::first);
  }
  if (::mallinfo2().uordblks < records * record_bytes) {
    GTEST_SKIP() << "a sanitizer has replaced the allocator";
  }
  const std::int64_t when_full = resident_pages();
  for (std::uint32_t index = 0; index < records; ++index) {
    if (index % 10 != 9) {  // Those that stay keep the heap from shrinking by itself.
      store->erase({0, index});
    }
  }
  EXPECT_GT((when_full - resident_pages()) * ::getpagesize(), std::int64_t{records * record_bytes / 2});
}

TEST(DiskStore, PeaksWithinATenthOfASet) {
  constexpr int threads = 2;
  for (const bool background : {false, true}) {
    Rig rig;
    rig.options.background_commits = background;
    const auto store = rig.open();
    for (std::uint32_t set = 0; set < 3; ++set) {
      EXPECT_EQ(write_set(*store, set, threads), 0);
    }
    // Each thread puts a record before it erases one.
    EXPECT_LT(store->usage().peak_bytes - store->usage().checkpoint_bytes,
              (records_per_set + threads) * (record_header_bytes + bytes_per_record) * 11 / 10);
    store->commit();
    EXPECT_EQ(store->usage().bytes, rig.frontier_bytes());
  }
}

TEST(DiskStore, RefillsDeadFilesAndCountsThem) {
  const Rig rig;
  const auto store = rig.open();
  std::minstd_rand random(1);
  std::uint64_t written = 0;
  for (std::uint32_t index = 0; index < 3 * records_per_set; ++index) {
    const std::uint64_t size = bytes_per_record / 2 + random() % bytes_per_record;
    const auto id_of = [](std::uint32_t count) {
      return RecordId{count / records_per_set, count % records_per_set};
    };
    put_record(*store, id_of(index), size,
               static_cast<Expiry>(id_of(index).index * 0xffff / records_per_set));
    if (index >= records_per_set) {
      store->erase(id_of(index - records_per_set));
      written += size;
    }
    if (index % 50 == 0) {
      EXPECT_EQ(store->usage().bytes, rig.frontier_bytes());
    }
  }
  EXPECT_GT(rig.disk->overwritten_bytes(), written / 2);
  expect_all_to_read_back(*store);

  store->commit();
  std::uint64_t checked_bytes = 0;
  for (const FrontierFile& file : read_checkpoint_file(*rig.disk, "/a/checkpoint").files) {
    checked_bytes += file.length;
  }
  EXPECT_EQ(rig.frontier_bytes(), checked_bytes);
}

TEST(DiskStore, LargeSetsGetASmallerShareOfSlack) {
  for (const std::uint64_t peak : {13'000'000'000U, 50'000'000'000U}) {
    EXPECT_LT(pacing_for(peak, 500'000, 2 << 20).shed_above, peak + peak * 3 / 100);
  }
}

TEST(DiskStore, ManyThreadsShareFewDescriptors) {
  Rig rig({"/a", "/b"});
  rig.options.background_commits = true;
  auto store = rig.open();
  EXPECT_EQ(write_set(*store, 0, 64) + write_set(*store, 1, 64), 0);
  store->commit();
  store.reset();
  rig.disk->reboot();
  store = rig.open();
  EXPECT_EQ(store->list().size(), records_per_set);
  expect_all_to_read_back(*store);
  EXPECT_LE(rig.disk->most_open_files() + rig.options.folders.size(), 40U);
}

TEST(DiskStore, AFailureReachesEveryThread) {
  for (std::uint64_t delay = 0; delay < 400; delay += 80) {
    Rig rig;
    rig.options.background_commits = true;
    const auto store = rig.open();
    write_set(*store, 0, 1);
    rig.disk->fail_at(rig.disk->steps() + delay, SimulatedDisk::Fault::io_error, SimulatedDisk::Lasting::yes);
    EXPECT_EQ(write_set(*store, 1, 8), 8);
    rig.disk->heal();
    EXPECT_THROW(store->commit(), StorageError);
  }
}

TEST(DiskStore, SmallSetsAreNeverSynced) {
  Rig rig;
  rig.options.least_commit_bytes = 1 << 20;
  auto store = rig.open();
  const std::uint64_t syncs = rig.disk->syncs();
  put_record(*store, {0, 0}, 100);
  for (std::uint32_t set = 1; set < 20; ++set) {
    put_record(*store, {set, 0}, 100);
    store->erase({set - 1, 0});
  }
  EXPECT_LE(rig.files_ending(".tcf").size(), 2U);
  store.reset();
  EXPECT_EQ(rig.disk->syncs(), syncs);
  EXPECT_EQ(rig.frontier_bytes(), 0U);
}

TEST(DiskStore, CommitsByTime) {
  Rig rig;
  rig.options.commit_interval = {};
  const auto store = rig.open();
  store->set_state("slow");
  put_record(*store, {0, 0}, 0);
  EXPECT_EQ(read_snapshot("/a", *rig.disk).value_or(StoreSnapshot{}).state, "slow");
}

TEST(DiskStore, FreesSpaceBeforeItGivesUp) {
  for (const bool by_limit : {false, true}) {
    Rig rig;
    rig.options.least_commit_bytes = 1 << 20;
    if (!by_limit) {
      rig.disk->set_capacity("/a", 25'000);
    }
    auto store = rig.open();
    store->set_limits({.bytes = by_limit ? 25'000 : unlimited_bytes});
    put_record(*store, {0, 0}, 10'000);
    store->commit();
    put_record(*store, {1, 0}, 10'000);
    store->erase({0, 0});
    put_record(*store, {2, 0}, 10'000);
    expect_error<OutOfSpaceError>(" in /a ", [&] { put_record(*store, {2, 1}, 10'000); });
    EXPECT_THROW(put_record(*store, {2, 2}, 0), OutOfSpaceError);
    store->commit();
    store.reset();
    rig.disk->reboot();
    EXPECT_EQ(rig.open()->list(), (std::vector{info_of({1, 0}, 10'000), info_of({2, 0}, 10'000)}));
  }
}

TEST(DiskStore, FreesDeadFilesWhileACheckpointStillFits) {
  // Two sets fit and three do not. A record is smaller than a checkpoint, so records could take all the
  // space.
  constexpr std::uint32_t set_records = 50;
  Rig rig;
  rig.options.least_commit_bytes = 1 << 20;
  rig.disk->set_capacity("/a", 120'000);
  auto store = rig.open();
  const auto put_set = [&](std::uint32_t set) {
    for (std::uint32_t index = 0; index < set_records; ++index) {
      put_record(*store, {set, index}, 900);
    }
  };
  put_set(0);
  put_set(1);
  store->commit();
  store.reset();
  store = rig.open();
  for (std::uint32_t index = 0; index < set_records; ++index) {
    store->erase({0, index});
  }
  put_set(2);
  EXPECT_EQ(store->list().size(), 2 * set_records);
  expect_all_to_read_back(*store);
}

TEST(DiskStore, GivesUpSparesToMakeSpaceForACheckpoint) {
  Rig rig;
  rig.options.least_commit_bytes = 1 << 20;
  rig.options.commit_interval = {};
  const auto store = rig.open();
  put_record(*store, {0, 0}, 10'000);
  put_record(*store, {1, 0}, 20'000);
  store->erase({0, 0});
  put_record(*store, {1, 1}, 0);
  ASSERT_EQ(rig.files_ending(".tcf").size(), 2U);
  rig.disk->set_capacity("/a", rig.frontier_bytes());
  put_record(*store, {1, 2}, 0);
  EXPECT_EQ(rig.files_ending(".tcf").size(), 1U);
  EXPECT_EQ(read_checkpoint_file(*rig.disk, "/a/checkpoint").records.size(), 2U);
}

TEST(DiskStore, RecordsDoNotCrowdOutTheCheckpoint) {
  Rig rig({"/a", "/b"});
  rig.options.least_commit_bytes = 16'000;
  rig.disk->set_capacity("/a", 30'000);
  const auto store = rig.open();
  for (std::uint32_t index = 0; index < 80; ++index) {
    put_record(*store, {index % 8, index}, 900);
  }
  store->commit();
  EXPECT_EQ(read_checkpoint_file(*rig.disk, "/a/checkpoint").records.size(), 80U);
  expect_all_to_read_back(*store);
}

TEST(DiskStore, OneFullFolderDoesNotStopIt) {
  for (const std::string small : {"/a", "/b"}) {
    const Rig rig({"/a", "/b"});
    rig.disk->set_capacity(small, 30'000);
    const auto store = rig.open();
    for (std::uint32_t index = 0; index < 20; ++index) {
      put_record(*store, {0, index}, 40'000);
    }
    store->commit();
    EXPECT_EQ(store->list().size(), 20U);
    expect_all_to_read_back(*store);
  }
}

}  // namespace
}  // namespace tilecensus::store_tests
