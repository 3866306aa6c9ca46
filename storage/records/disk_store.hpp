#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/system/machine.hpp"

namespace tilecensus {

struct DiskStoreOptions {
  /// One to sixteen, in any order. A new run creates those that are missing.
  std::vector<std::filesystem::path> folders;
  std::shared_ptr<FileSystem> file_system = posix_file_system();
  /// Commits come after a small fraction of the largest set, but no sooner than this.
  std::uint64_t least_commit_bytes = std::uint64_t{2} << 20;
  std::chrono::milliseconds commit_interval = std::chrono::seconds(20);
  /// While the files hold more than this, large records bypass the system's file cache, which could not keep
  /// them until they are read.
  std::uint64_t direct_above_bytes = allowed_memory_bytes() / 2;
  std::uint64_t least_direct_record_bytes = std::uint64_t{256} << 10;
  /// If false, commits run inside put(), so that one thread's I/O steps have a repeatable order.
  bool background_commits = true;
  /// Checks everything and changes nothing. One folder of the run is enough to find the others.
  bool read_only = false;
  /// Called with the state of a run that was found, unless it is empty, before anything is changed. It may
  /// throw to refuse the run.
  std::function<void(const std::string& state)> accept;
  /// Polled while a run that was found is checked.
  std::function<bool()> cancelled;

  /// Files of up to this size in all are surely in the system's file cache.
  [[nodiscard]] std::uint64_t cached_bytes() const { return direct_above_bytes / 4; }
};

/// Founds a run, or checks every committed byte of the one that is there and resumes it. Null if cancelled.
///
/// Once put() has run out of space it keeps throwing OutOfSpaceError, but commit() still tries to save what
/// was put. After any other failure both rethrow it, and the files stay as they are. The destructor does not
/// commit.
std::unique_ptr<RecordStore> open_disk_store(const DiskStoreOptions& options);

using FolderLocks = std::vector<std::unique_ptr<FolderLock>>;

/// Its last step, once the folders are locked and hold exactly what the checkpoint says.
std::unique_ptr<RecordStore> make_disk_store(const DiskStoreOptions& options, const Checkpoint& run,
                                             FolderLocks locks);

/// A run as of its last commit.
struct StoreSnapshot {
  std::string state;
  StoreUsage usage;
  bool live = false;                           ///< a process has it open for writing
  std::vector<std::filesystem::path> folders;  ///< as locate_folders() finds them
};

/// Reads the checkpoint from any folder of a run, without a lock and without checking the frontier files.
/// Nothing if the folder holds no run; a damaged one throws DamageError.
std::optional<StoreSnapshot> read_snapshot(const std::filesystem::path& folder,
                                           FileSystem& file_system = *posix_file_system());

}  // namespace tilecensus
