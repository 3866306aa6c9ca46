#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "storage/checksum.hpp"
#include "storage/frontier_file.hpp"
#include "tests/storage/store_helpers.hpp"

namespace tilecensus::store_tests {
namespace {

class RealDisk : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "/tilecensus-XXXXXX";
    ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
    root = pattern;
    options.folders = {root / "new" / "a folder", root / "größe 盤"};
  }

  void TearDown() override { std::filesystem::remove_all(root); }

  [[nodiscard]] bool is_live() const {
    return read_snapshot(options.folders[1]).value_or(StoreSnapshot{}).live;
  }

  Path root;
  DiskStoreOptions options;
};

TEST_F(RealDisk, ARunHasOneProcessAtATime) {
  const auto store = open_disk_store(options);
  EXPECT_TRUE(is_live());
  expect_error<InputError>("in use by another process", [&] { return open_disk_store(options); });
  options.read_only = true;
  expect_error<InputError>("in use by another process", [&] { return open_disk_store(options); });
}

TEST_F(RealDisk, AKilledProcessIsNoObstacle) {
  const auto commit_and_die = [&] {
    const auto store = open_disk_store(options);
    put_record(*store, {0, 0}, 600'000);
    store->commit();
    put_record(*store, {0, 1}, 100);
    return std::raise(SIGKILL);
  };
  EXPECT_EXIT(commit_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_FALSE(is_live());
  const auto store = open_disk_store(options);
  EXPECT_EQ(store->list(), std::vector{info_of({0, 0}, 600'000)});
  expect_all_to_read_back(*store);
}

TEST_F(RealDisk, AFileSizeLimitIsALackOfSpace) {
  const auto overflow = [&] {
    const rlimit limit{100'000, 100'000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || ::setrlimit(RLIMIT_FSIZE, &limit) != 0) {
      return;
    }
    const auto store = open_disk_store(options);
    put_record(*store, {0, 0}, 1000);
    try {
      put_record(*store, {0, 1}, 200'000);
    } catch (const OutOfSpaceError&) {
      store->commit();
      std::_Exit(0);
    }
  };
  EXPECT_EXIT(overflow(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(open_disk_store(options)->list(), std::vector{info_of({0, 0}, 1000)});
}

TEST_F(RealDisk, WhatIsPrintedToAClosedStreamReachesNoFile) {
  const auto print_without_streams = [&] {
    const auto streams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    for (const int stream : streams) {
      ::close(stream);
    }
    options.file_system = posix_file_system();
    const auto store = open_disk_store(options);
    put_record(*store, {0, 0}, 1000);
    store->commit();
    int printed = 0;
    for (const int stream : streams) {
      printed += ::write(stream, "!", 1) > 0 ? 1 : 0;
    }
    std::_Exit(printed);
  };
  EXPECT_EXIT(print_without_streams(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(open_disk_store(options)->list(), std::vector{info_of({0, 0}, 1000)});
}

TEST_F(RealDisk, ARecordLiesPastFourGibibytes) {
  const RecordInfo info = info_of({1, 2}, 1000);
  const Bytes payload = payload_of(info);
  const StoredRecord record{info, FileNumber::first, std::uint64_t{5} << 30, checksum_of(payload)};
  const auto file = options.file_system->create(root / "sparse");
  file->write(record.offset, encode_record_header(RunId{1}, record), payload);
  EXPECT_EQ(file->size(), record.offset + record_header_bytes + payload.size());
  Bytes read(payload.size());
  read_payload(*file, "sparse", record, read);
  EXPECT_EQ(read, payload);
}

TEST_F(RealDisk, MistakenPathsGetClearErrors) {
  FileSystem& disk = *options.file_system;
  disk.create(root / "file")->close();
  expect_error<StorageError>("cannot create", [&] { return disk.create(root / "file"); });
  options.folders = {root / "file"};
  expect_error<InputError>("is not a folder", [&] { return open_disk_store(options); });
  disk.create_folder(root / "checkpoint");
  options.folders = {root};
  expect_error<InputError>("checkpoint is in the way", [&] { return open_disk_store(options); });
  EXPECT_GT(disk.free_bytes(root / "not" / "yet"), 0U);
}

}  // namespace
}  // namespace tilecensus::store_tests
