#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "storage/records/disk_store.hpp"
#include "tests/support/simulated_disk.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus::store_tests {

using Bytes = SimulatedDisk::Bytes;
using Path = std::filesystem::path;

inline RecordInfo info_of(RecordId id, std::uint64_t size) {
  return {.id = id,
          .stored_bytes = size,
          .count = (std::uint64_t{1} << 40) + id.index,
          .decoded_bytes = 3 * size};
}

/// Differs from record to record.
inline Bytes payload_of(const RecordInfo& info) {
  std::minstd_rand random(1 + (info.id.set << 16) + info.id.index);
  Bytes bytes(info.stored_bytes);
  for (auto& byte : bytes) {
    byte = static_cast<std::uint8_t>(random());
  }
  return bytes;
}

inline void put_record(RecordStore& store, RecordId id, std::uint64_t size, Expiry expiry = Expiry::first) {
  store.put(info_of(id, size), payload_of(info_of(id, size)), expiry);
}

inline bool reads_back(RecordStore& store, const RecordInfo& info) {
  Bytes bytes(info.stored_bytes);
  store.prefetch(info.id);
  store.read(info.id, bytes);
  return bytes == payload_of(info);
}

inline void expect_all_to_read_back(RecordStore& store) {
  for (const RecordInfo& info : store.list()) {
    EXPECT_TRUE(reads_back(store, info)) << "record " << info.id.set << "/" << info.id.index;
  }
}

/// Expects `action` to throw an Expected whose message contains `text`.
template <typename Expected, typename Action>
void expect_error(const std::string& text, const Action& action) {
  try {
    action();
    ADD_FAILURE() << "no error, but expected one with: " << text;
  } catch (const Expected& error) {
    EXPECT_NE(std::string(error.what()).find(text), std::string::npos) << error.what() << "\nlacks: " << text;
  }
}

/// A simulated disk, and options for a store on it that commits in the caller's thread.
struct Rig {
  explicit Rig(std::vector<Path> folders = {"/a"}) {
    options.folders = std::move(folders);
    options.file_system = disk;
    options.least_commit_bytes = 1024;
    options.commit_interval = std::chrono::hours(1);
    options.background_commits = false;
  }

  [[nodiscard]] std::unique_ptr<RecordStore> open() const { return open_disk_store(options); }

  /// Leaves a committed run with several files in each folder, and an erased record in one of them.
  void store_a_run(std::uint64_t record_bytes = 200) const {
    const auto store = open();
    store->set_state("a run");
    for (std::uint32_t index = 0; index < 8; ++index) {
      put_record(*store, {index / 2, index}, record_bytes);
    }
    store->erase({0, 0});
    store->commit();
  }

  [[nodiscard]] std::vector<Path> files_ending(const std::string& ending) const {
    std::vector<Path> paths;
    for (const auto& [path, bytes] : disk->contents()) {
      if (path.string().ends_with(ending)) {
        paths.push_back(path);
      }
    }
    return paths;
  }

  [[nodiscard]] std::uint64_t frontier_bytes() const {
    std::uint64_t total = 0;
    for (const auto& [path, bytes] : disk->contents()) {
      total += path.extension() == ".tcf" ? bytes.size() : 0;
    }
    return total;
  }

  /// Expects opening to be refused, and to leave every file as it was.
  template <typename Expected>
  void expect_refusal(const std::string& text) const {
    const auto before = disk->contents();
    expect_error<Expected>(text, [&] { return open(); });
    EXPECT_TRUE(disk->contents() == before);
  }

  std::shared_ptr<SimulatedDisk> disk = std::make_shared<SimulatedDisk>();
  DiskStoreOptions options;
};

}  // namespace tilecensus::store_tests
