#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "enumerator/search/block_search.hpp"
#include "tests/support/simulated_disk.hpp"

namespace tilecensus {

inline Census oracle(const Puzzle& puzzle, std::optional<std::size_t> max_depth = {}) {
  SearchOptions options;
  options.max_depth = max_depth;
  options.engine = Engine::plain;
  options.threads = 1;
  return enumerate(puzzle, options);
}

inline void expect_same_census(const Census& found, const Census& expected) {
  EXPECT_EQ(found.outcome, expected.outcome);
  EXPECT_EQ(found.histogram, expected.histogram);
  EXPECT_EQ(found.by_blank, expected.by_blank);
  EXPECT_TRUE(found.antipodes == expected.antipodes);
}

/// Adds up the details of all depths, by name.
struct DetailSums {
  void add(const Progress& progress) {
    for (const Measurement& detail : progress.details) {
      sums[detail.name] += detail.value;
    }
  }
  [[nodiscard]] double stored(const std::string& coding) const { return sums.at(coding + "_stored"); }

  std::map<std::string, double> sums;
};

/// A search in a folder of a simulated disk.
struct SimulatedRun {
  explicit SimulatedRun(Puzzle of_puzzle) : puzzle(std::move(of_puzzle)) {
    options.work_dirs = {"/work-folder"};
    options.threads = 1;
    options.memory_bytes = 1 << 30;
    options.compression = Compression::small;
    settings.disk.file_system = disk;
    settings.disk.least_commit_bytes = 1;
    settings.disk.background_commits = false;
  }

  [[nodiscard]] std::unique_ptr<BlockSearch> open() const {
    return std::make_unique<BlockSearch>(puzzle, options, settings);
  }
  [[nodiscard]] Census run() const { return open()->run(); }

  /// The store by itself, to tamper with or to fill.
  [[nodiscard]] std::unique_ptr<RecordStore> open_store() const {
    DiskStoreOptions store = settings.disk;
    store.folders = options.work_dirs;
    return open_disk_store(store);
  }

  Puzzle puzzle;
  std::shared_ptr<SimulatedDisk> disk = std::make_shared<SimulatedDisk>();
  SearchOptions options;
  SearchSettings settings;
};

}  // namespace tilecensus
