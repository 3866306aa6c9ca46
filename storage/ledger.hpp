#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "storage/checkpoint.hpp"
#include "storage/record_store.hpp"

namespace tilecensus {

/// The disk store's books: which record is where, which files can go, and when to commit. It does no I/O and
/// takes no lock.
///
/// A file is *live* until its last record is erased. It is then *held* if a checkpoint may name it, until one
/// without it is durable, and then *loose* until it is deleted. A file that no checkpoint named skips the
/// wait.
class Ledger {
 public:
  /// The end of a file, lent to one writer for one record.
  struct Claim {
    FrontierFile file;  ///< its length is the record's offset
    std::uint64_t bytes = 0;
    bool exists = false;  ///< if not, the writer creates the file, and sets this and its folder
  };

  /// The work of one commit.
  struct Commit {
    Checkpoint checkpoint;
    std::vector<FrontierFile> grown_files;
    std::vector<bool> folder_has_new_file;
    std::vector<FrontierFile> released_files;
  };

  Ledger(const Checkpoint& checkpoint, std::uint64_t least_commit_bytes);

  [[nodiscard]] const std::string& state() const { return head_.state; }
  void set_state(std::string state);
  [[nodiscard]] std::vector<RecordInfo> list() const;
  [[nodiscard]] bool contains(RecordId id) const { return records_.contains(id); }
  [[nodiscard]] const StoredRecord& record(RecordId id) const { return records_.at(id); }
  [[nodiscard]] const FrontierFile& file(FileNumber number) const { return files_.at(number).file; }
  [[nodiscard]] StoreUsage usage() const { return {bytes_, head_.peak_bytes}; }

  /// Every claim is either filled or abandoned.
  [[nodiscard]] Claim claim(const RecordInfo& info, Expiry expiry, bool needs_new_file);
  void fill(const Claim& claim, const StoredRecord& record);
  void abandon(const Claim& claim);
  void add_empty(const RecordInfo& info);
  void erase(RecordId id);

  [[nodiscard]] bool has_changes() const { return has_changes_; }
  [[nodiscard]] bool commit_is_due() const;
  [[nodiscard]] Commit begin_commit();
  void end_commit(const Commit& commit, std::uint64_t checkpoint_bytes);

  /// What a commit and the deletions after it would free.
  [[nodiscard]] std::uint64_t reclaimable_bytes() const { return dead_bytes_; }
  /// Whether writers should wait for dead files to go.
  [[nodiscard]] bool is_overfull() const;
  [[nodiscard]] std::optional<FrontierFile> next_loose_file() const;
  void forget_next_loose_file();
  /// The files that no checkpoint needs, were the store to end now.
  [[nodiscard]] std::vector<FrontierFile> unneeded_files() const;

 private:
  /// Records of one set whose expiries fall in the same one of so many equal ranges.
  struct Cohort {
    std::uint32_t set = 0;
    std::uint64_t ranges = 0;
    std::uint64_t range = 0;

    bool operator==(const Cohort&) const = default;
  };

  struct LiveFile {
    FrontierFile file;
    std::optional<Cohort> takes;         ///< nothing once it may not grow
    std::uint64_t committed_length = 0;  ///< 0 until a commit names it
    std::uint64_t records = 0;
    bool claimed = false;
  };

  [[nodiscard]] Cohort cohort_of(RecordId id, Expiry expiry) const;
  [[nodiscard]] std::uint64_t commit_step() const;
  void add(const StoredRecord& record);
  void retire_if_dead(FileNumber number);

  Checkpoint head_;  ///< without its tables of files and records
  std::uint64_t least_commit_bytes_;
  std::map<RecordId, StoredRecord> records_;
  std::map<FileNumber, LiveFile> files_;
  std::vector<FrontierFile> held_;
  std::deque<FrontierFile> loose_;

  std::uint64_t bytes_ = 0;       ///< of all files and claims
  std::uint64_t live_bytes_ = 0;  ///< of records that are not erased
  std::uint64_t dead_bytes_ = 0;  ///< of held and loose files
  std::uint64_t checkpoint_bytes_ = 0;

  // Since the last commit began:
  std::uint64_t written_bytes_ = 0;
  std::uint64_t held_bytes_ = 0;
  bool has_changes_ = false;
};

}  // namespace tilecensus
