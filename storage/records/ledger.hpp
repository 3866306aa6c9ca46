#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/records/pacing.hpp"

namespace tilecensus {

/// The disk store's books: which record is where, which files can go, and when to commit. It does no I/O and
/// takes no lock.
///
/// A file is *live* until its last record is erased. It is then *held* if a checkpoint may name it, until one
/// without it is durable, and then *spare*. Overwriting costs far less than deleting and growing anew, so a
/// spare gets a new number and is refilled from its start; what is left of its old content is its *tail*.
/// Spares and tails for which there is no space become *cleanups*. A dead file's length is its whole size.
class Ledger {
 public:
  /// The end of a file, lent to one writer for one record.
  struct Claim {
    FrontierFile file;  ///< its length is the record's offset
    std::uint64_t bytes = 0;
    std::uint64_t new_space_bytes = 0;  ///< the whole pages by which the file grows
    bool exists = false;                ///< if not, the writer makes the file, and sets this and its folder
    std::optional<FrontierFile> spare;  ///< to be renamed, instead of creating a file
  };

  /// Space to give back.
  struct Cleanup {
    FrontierFile file;  ///< is cut to this length, or deleted if that is 0
    std::uint64_t freed_bytes = 0;
  };

  /// The work of one commit.
  struct Commit {
    Checkpoint checkpoint;
    std::vector<FrontierFile> released_files;
    std::vector<FrontierFile> grown_files = {};
    std::set<std::uint32_t> folders_with_new_files = {};
  };

  Ledger(const Checkpoint& checkpoint, std::uint64_t least_commit_bytes);

  [[nodiscard]] const std::string& state() const { return head_.state; }
  void set_state(std::string state);
  [[nodiscard]] const std::map<RecordId, StoredRecord>& records() const { return records_; }
  [[nodiscard]] const FrontierFile& file(FileNumber number) const { return files_.at(number).file; }
  [[nodiscard]] StoreUsage usage() const;
  [[nodiscard]] std::uint64_t next_checkpoint_bytes() const {
    return ample_checkpoint_bytes(head_.state, files_.size() + records_.size());
  }
  [[nodiscard]] bool has_dead_files() const { return dead_bytes_ > 0; }

  /// Every claim is either filled or abandoned.
  [[nodiscard]] Claim claim(const RecordInfo& info, Expiry expiry, bool needs_new_file);
  /// The record takes the place of any with its id.
  void fill(const Claim& claim, const StoredRecord& record);
  /// The writer has cut the file back to its length, if it exists.
  void abandon(const Claim& claim);
  /// Only an empty record needs no claim.
  void add(const StoredRecord& record);
  void erase(RecordId id);
  /// A file that is being emptied takes no more records.
  void seal(FileNumber number);

  [[nodiscard]] bool has_changes() const { return has_changes_; }
  [[nodiscard]] bool commit_is_due() const;
  [[nodiscard]] Commit begin_commit();
  void end_commit(const Commit& commit, std::uint64_t checkpoint_bytes);

  /// Whether a commit and shed_all() would free any space.
  [[nodiscard]] bool can_reclaim() const;
  /// Whether writers should wait for dead files to go.
  [[nodiscard]] bool is_overfull() const;
  /// Makes cleanups of all spares, and of the tails of all files that are not being written.
  void shed_all();
  [[nodiscard]] std::optional<Cleanup> next_cleanup() const;
  void finish_next_cleanup();
  /// The files that no checkpoint needs, were the store to end now.
  [[nodiscard]] std::vector<FrontierFile> unneeded_files() const;

 private:
  /// Records of one set whose expiries fall in the same one of so many equal ranges.
  struct ExpiryGroup {
    std::uint32_t set = 0;
    std::uint64_t ranges = 0;
    std::uint64_t range = 0;

    auto operator<=>(const ExpiryGroup&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  };

  struct LiveFile {
    FrontierFile file;
    std::optional<ExpiryGroup> takes;    ///< nothing once it may not grow
    std::uint64_t committed_length = 0;  ///< 0 until a commit names it
    std::uint64_t size = 0;              ///< with its tail, or its claim
    std::uint64_t filled_at = 0;         ///< `all_written_bytes_` after its last record
    std::uint64_t records = 0;
    bool claimed = false;  ///< by a writer or a cleanup

    [[nodiscard]] bool has_free_tail() const { return !claimed && size > file.length; }
  };

  [[nodiscard]] ExpiryGroup group_of(RecordId id, Expiry expiry) const;
  [[nodiscard]] CommitPacing pacing() const;
  void update_head_records();
  void release(LiveFile& live);
  void withdraw(const LiveFile& live);
  void retire(const LiveFile& live);
  void add_spare(const FrontierFile& file);
  void add_cleanup(const Cleanup& cleanup);
  void shed_excess();
  void shed_oldest_spare();
  void shed_tail(LiveFile& live);

  Checkpoint head_;  ///< without its files, and with the records of the last commit
  std::uint64_t least_commit_bytes_;
  std::map<RecordId, StoredRecord> records_;
  std::map<FileNumber, LiveFile> files_;
  std::multimap<ExpiryGroup, FileNumber> takers_;  ///< the unclaimed files that have space
  std::vector<FrontierFile> held_;
  std::deque<FrontierFile> spares_;  ///< the oldest comes first
  std::deque<Cleanup> cleanups_;

  std::uint64_t bytes_ = 0;       ///< of all files and claims
  std::uint64_t live_bytes_ = 0;  ///< of records that are not erased
  std::uint64_t dead_bytes_ = 0;  ///< of held files, until their commit ends
  std::uint64_t spare_bytes_ = 0;
  std::uint64_t cleanup_bytes_ = 0;
  std::uint64_t all_written_bytes_ = 0;
  std::uint64_t checkpoint_bytes_ = 0;  ///< of the last one that this store wrote

  // Since the last commit began:
  std::uint64_t written_bytes_ = 0;
  std::uint64_t held_bytes_ = 0;
  std::vector<RecordId> changed_ids_;
  bool has_changes_ = false;
};

}  // namespace tilecensus
