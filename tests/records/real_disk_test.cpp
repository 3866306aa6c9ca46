#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "storage/records/frontier_file.hpp"
#include "storage/system/checksum.hpp"
#include "storage/system/descriptor.hpp"
#include "storage/system/disks.hpp"
#include "tests/records/store_helpers.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus::store_tests {
namespace {

class RealDisk : public testing::Test {
 protected:
  void SetUp() override { options.folders = {root / "new" / "a folder", root / "größe 盤"}; }

  [[nodiscard]] bool is_live() const {
    return read_snapshot(options.folders[1]).value_or(StoreSnapshot{}).live;
  }

  TemporaryFolder temporary;
  Path root = temporary.path();
  DiskStoreOptions options;
};

TEST_F(RealDisk, DirectTransfersKeepEveryByteAtAnyAlignment) {
  const auto file = posix_file_system()->create(root / "file");
  Bytes expected;
  std::uint32_t index = 0;
  for (const std::size_t size : {1, 4015, 4096, 4097, 12'208, 70'001, (4 << 20) + 5000}) {
    const Bytes head = payload_of(info_of({0, index}, 80));
    const Bytes body = payload_of(info_of({1, index++}, size));
    file->set_direct(true);
    file->write(expected.size(), head, body);
    expected.insert(expected.end(), head.begin(), head.end());
    expected.insert(expected.end(), body.begin(), body.end());
    for (const bool direct : {true, false}) {
      file->set_direct(direct);
      Bytes read(size + 7);
      read.resize(file->read(expected.size() - size, read));
      EXPECT_TRUE(read == body) << size << (direct ? " direct" : " cached");
    }
  }
  Bytes whole(expected.size());
  ASSERT_EQ(file->size(), whole.size());
  ASSERT_EQ(file->read(0, whole), whole.size());
  EXPECT_TRUE(whole == expected);
}

TEST_F(RealDisk, AStoreThatBypassesTheCacheReopensWhole) {
  options.direct_above_bytes = 0;
  options.least_direct_record_bytes = 10'000;
  {
    const auto store = open_disk_store(options);
    store->set_state("a run");
    for (std::uint32_t index = 0; index < 20; ++index) {
      put_record(*store, {0, index}, 1 + 3001 * index);
    }
    expect_all_to_read_back(*store);
    store->commit();
  }
  const auto store = open_disk_store(options);
  EXPECT_EQ(store->list().size(), 20);
  expect_all_to_read_back(*store);
}

TEST_F(RealDisk, ARunHasOneProcessAtATime) {
  const auto store = open_disk_store(options);
  EXPECT_TRUE(is_live());
  expect_error<InputError>("in use by another process", [&] { return open_disk_store(options); });
  options.read_only = true;
  expect_error<InputError>("in use by another process", [&] { return open_disk_store(options); });
}

// A client of NFS on another machine sees only the lock on the regular file.
TEST_F(RealDisk, ALockOnTheLockFileAloneKeepsOthersOut) {
  const std::shared_ptr<FileSystem> disk = posix_file_system();
  {
    const Descriptor file(open_descriptor(root / lock_file_name, O_RDWR | O_CREAT), "create", root);
    struct flock whole {};
    whole.l_type = F_WRLCK;
    ASSERT_EQ(::fcntl(file.number(), F_OFD_SETLK, &whole), 0);
    EXPECT_FALSE(disk->try_lock(root, Access::write));
    EXPECT_FALSE(disk->try_lock(root, Access::read));
    EXPECT_TRUE(disk->has_writer(root));
  }
  EXPECT_TRUE(disk->try_lock(root, Access::write));
  EXPECT_TRUE(std::filesystem::is_empty(root));
}

TEST_F(RealDisk, OpeningWaitsForALeaseToEnd) {
  const Path name = root / "leased";
  posix_file_system()->create(name)->close();
  const Descriptor held(open_descriptor(name, O_RDONLY), "open", name);
  ::fcntl(held.number(), F_SETSIG, SIGURG);  // which is ignored, unlike SIGIO
  if (::fcntl(held.number(), F_SETLEASE, F_RDLCK) != 0) {
    GTEST_SKIP() << "this file system grants no leases";
  }
  const std::jthread holder([&] {
    while (::fcntl(held.number(), F_GETLEASE) == F_RDLCK) {
      std::this_thread::yield();
    }
    ::fcntl(held.number(), F_SETLEASE, F_UNLCK);
  });
  EXPECT_TRUE(posix_file_system()->open(name, Access::write));
}

TEST_F(RealDisk, AFolderThatIsMovedFromUnderARunIsNotCalledDamaged) {
  options.folders.resize(1);
  const Bytes bytes(100);
  const RecordInfo record{.id = {}, .stored_bytes = bytes.size()};
  {
    const auto store = open_disk_store(options);
    store->put(record, bytes, Expiry::first);
    store->commit();
  }
  const auto store = open_disk_store(options);
  std::filesystem::rename(options.folders[0], root / "moved");
  try {
    Bytes space(bytes.size());
    store->read(record.id, space);
    FAIL() << "the record was read";
  } catch (const StorageError& error) {
    EXPECT_NE(std::string(error.what()).find("has gone"), std::string::npos) << error.what();
  }
}

TEST_F(RealDisk, FoldersOnOneDiskCountOnce) {
  EXPECT_EQ(one_folder_per_disk(options.folders), std::vector{std::filesystem::canonical(root)});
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
  read_payload(*file, record, read);
  EXPECT_EQ(read, payload);
}

TEST_F(RealDisk, AFileThatCannotBeReplacedLeavesNoDraft) {
  std::filesystem::create_directory(root / "taken");
  expect_error<StorageError>("cannot replace", [&] { replace_file(root / "taken", "text"); });
  EXPECT_EQ(options.file_system->list(root), std::vector<std::string>{"taken"});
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
