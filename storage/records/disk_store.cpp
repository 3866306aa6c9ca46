#include "storage/records/disk_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "storage/records/committer.hpp"
#include "storage/records/frontier_file.hpp"
#include "storage/system/checksum.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

/// A record enters the ledger only once it is wholly written, so the ledger is at every instant a store that
/// could be committed. No I/O happens under the lock.
class DiskStore final : public RecordStore {
 public:
  DiskStore(DiskStoreOptions options, const Checkpoint& run, FolderLocks locks)
      : options_(std::move(options)),
        locks_(std::move(locks)),
        run_(run.run),
        folders_(run.folders),
        ledger_(run, options_.least_commit_bytes),
        pool_(*options_.file_system, run, options_.read_only ? Access::read : Access::write),
        committer_(options_, mutex_, ledger_, pool_) {}

  [[nodiscard]] std::string state() const override {
    const Lock lock(mutex_);
    return ledger_.state();
  }

  void set_state(std::string&& state) override {
    const Lock lock = lock_for_change();
    ledger_.set_state(std::move(state));
  }

  [[nodiscard]] std::vector<RecordInfo> list(std::optional<std::uint32_t> set) const override {
    const Lock lock(mutex_);
    return list_records(ledger_.records(), set);
  }

  [[nodiscard]] std::vector<RecordInfo> records_in_file_of(RecordId id) const override {
    const Lock lock(mutex_);
    const FileNumber file = ledger_.records().at(id).file;
    std::vector<RecordInfo> infos;
    for (const auto& [other_id, other] : ledger_.records()) {
      if (other.file == file) {
        infos.push_back(other.info);
      }
    }
    return infos;
  }

  void put(const RecordInfo& info, std::span<const std::uint8_t> bytes, Expiry expiry) override {
    const StoredRecord record{.info = info, .checksum = checksum_of(bytes)};
    Lock lock = lock_for_change();
    if (check_put(ledger_.records(), info, bytes.size())) {
      ledger_.seal(ledger_.records().at(info.id).file);
    }
    if (out_of_space_) {
      std::rethrow_exception(out_of_space_);
    }
    committer_.pace(lock);
    try {
      if (bytes.empty()) {
        stay_within_limit(lock, 0);
        ledger_.add({.info = info});
        return;
      }
      commit_if_nearly_full(lock, record_header_bytes + bytes.size());
      stay_within_limit(lock, record_header_bytes + bytes.size());
      append_where_there_is_space(lock, record, bytes, expiry);
    } catch (const OutOfSpaceError&) {
      out_of_space_ = std::current_exception();
      throw;
    } catch (...) {
      committer_.fail(lock, std::current_exception());
      throw;
    }
  }

  void read(RecordId id, std::span<std::uint8_t> bytes) override {
    Lock lock(mutex_);
    const StoredRecord record = ledger_.records().at(id);
    if (bytes.size() != record.info.stored_bytes) {
      throw std::invalid_argument("a record is read into a buffer of its stored size");
    }
    if (bytes.empty()) {
      return;
    }
    const FrontierFile file = ledger_.file(record.file);
    const bool direct = goes_direct(record);
    lock.unlock();
    try {
      const auto loan = pool_.open(file);
      loan->set_direct(direct);
      read_payload(*loan, record, bytes);
    } catch (const StorageError&) {
      lock.lock();
      committer_.fail(lock, std::current_exception());
      throw;
    }
  }

  void prefetch(RecordId id) override {
    Lock lock(mutex_);
    if (ledger_.usage().bytes <= options_.cached_bytes() || !ledger_.records().contains(id)) {
      return;
    }
    const StoredRecord record = ledger_.records().at(id);
    if (record.file == FileNumber::none || goes_direct(record)) {
      return;
    }
    const FrontierFile file = ledger_.file(record.file);
    lock.unlock();
    try {
      pool_.open(file)->prefetch(record.offset + record_header_bytes, record.info.stored_bytes);
    } catch (const StorageError&) {
      return;  // The record may have been erased meanwhile. If not, reading it will tell.
    }
  }

  void erase(RecordId id) override {
    const Lock lock = lock_for_change();
    ledger_.erase(id);
    committer_.notice_change(lock);
  }

  void make_durable() override { committer_.make_durable(); }
  void commit() override { committer_.commit(); }

  [[nodiscard]] StoreUsage usage() const override {
    const Lock lock(mutex_);
    return ledger_.usage();
  }

  [[nodiscard]] std::vector<std::filesystem::path> folders() const override { return folders_; }

  void set_limits(const DiskLimits& limits) override { limits_ = limits; }

 private:
  using Lock = Committer::Lock;
  using Payload = std::span<const std::uint8_t>;
  using FolderSet = std::bitset<most_folders>;

  Lock lock_for_change() {
    if (options_.read_only) {
      throw std::logic_error("the store is read-only");
    }
    return Lock(mutex_);
  }

  [[nodiscard]] bool goes_direct(const StoredRecord& record) const {
    return record.info.stored_bytes >= options_.least_direct_record_bytes &&
           ledger_.usage().bytes > options_.direct_above_bytes;
  }

  [[nodiscard]] std::uint64_t usable_bytes_in(std::size_t folder) const {
    const std::uint64_t free_bytes = options_.file_system->free_bytes(folders_[folder]);
    return free_bytes - std::min(free_bytes, limits_.reserves[folder]);
  }

  /// Frees the space of dead files and tails. False if there are none.
  bool reclaim(Lock& lock) {
    if (!ledger_.can_reclaim()) {
      return false;
    }
    const Unlocked unlocked(lock);
    committer_.commit();
    return true;
  }

  /// Only a commit frees dead files, so it must come while its checkpoint still fits. Several folders keep
  /// space for that instead.
  void commit_if_nearly_full(Lock& lock, std::uint64_t more_bytes) {
    if (folders_.size() > 1 || !ledger_.has_dead_files()) {
      return;
    }
    // Twice the need, since other threads write too.
    const std::uint64_t needed_bytes = 2 * (more_bytes + ledger_.next_checkpoint_bytes());
    const Unlocked unlocked(lock);
    if (usable_bytes_in(0) < needed_bytes) {
      committer_.commit();
    }
  }

  void stay_within_limit(Lock& lock, std::uint64_t more_bytes) {
    const auto held_bytes = [&] { return ledger_.usage().bytes + ledger_.usage().checkpoint_bytes; };
    while (held_bytes() + limits_.other_bytes + more_bytes > limits_.bytes) {
      if (!reclaim(lock)) {
        throw OutOfSpaceError(fmt::format(
            "the run in {} has reached its disk limit of {}: resume it with a higher --disk-limit",
            folders_.front().string(), format_size(limits_.bytes)));
      }
    }
  }

  /// Tries every folder, and then all of them once more if dead files could be deleted.
  void append_where_there_is_space(Lock& lock, const StoredRecord& record, Payload bytes, Expiry expiry) {
    FolderSet full;
    bool reclaimed = false;
    while (true) {
      Ledger::Claim claim = ledger_.claim(record.info, expiry, full.any() || reclaimed);
      try {
        append(lock, claim, record, bytes, full);
        return;
      } catch (const OutOfSpaceError&) {
        full.set(claim.file.folder);
        if (full.count() == folders_.size()) {
          if (std::exchange(reclaimed, true) || !reclaim(lock)) {
            throw;
          }
          full.reset();
        }
      }
      stay_within_limit(lock, claim.bytes);
    }
  }

  void append(Lock& lock, Ledger::Claim& claim, const StoredRecord& record, Payload bytes, FolderSet full) {
    const StoredRecord stored{record.info, claim.file.number, claim.file.length, record.checksum};
    const std::uint64_t peak_bytes = ledger_.usage().peak_bytes;
    const std::uint64_t checkpoint_bytes = ledger_.next_checkpoint_bytes();
    const bool direct = goes_direct(stored);
    committer_.notice_change(lock);
    try {
      const Unlocked unlocked(lock);
      if (claim.spare) {
        pool_.rename(*claim.spare, claim.file);
        claim.exists = true;
      } else if (!claim.exists) {
        claim.file.folder = choose_folder(claim.file.number, full, peak_bytes);
      }
      const auto loan = pool_.open(claim.file, !claim.exists);
      claim.exists = true;
      try {
        require_space(claim, checkpoint_bytes, *loan);
        loan->set_direct(direct);
        loan->write(stored.offset, encode_record_header(run_, stored), bytes);
      } catch (const OutOfSpaceError&) {
        loan->truncate(stored.offset);  // A last checkpoint may fit in what this gives back.
        throw;
      }
    } catch (...) {
      ledger_.abandon(claim);
      committer_.notice_change(lock);
      throw;
    }
    ledger_.fill(claim, stored);
    committer_.notice_change(lock);
  }

  void require_space(const Ledger::Claim& claim, std::uint64_t checkpoint_bytes, const File& file) const {
    const std::size_t folder = claim.file.folder;
    // Records can go to another folder but checkpoints cannot, so the first folder counts as full early.
    const std::uint64_t kept_bytes = 2 * checkpoint_bytes + options_.least_commit_bytes / 4;
    if (folders_.size() > 1 && folder == 0 &&
        options_.file_system->free_bytes(folders_.front()) < claim.bytes + kept_bytes) {
      throw_file_error(ENOSPC, "write", file.name());
    }
    // So does a disk that is down to its reserve.
    if (limits_.reserves[folder] > 0 && claim.new_space_bytes > 0 &&
        usable_bytes_in(folder) < claim.new_space_bytes + checkpoint_bytes) {
      throw OutOfSpaceError(fmt::format(
          "out of disk space in {}, but for the {} that a run leaves to others: free some space, or give "
          "--disk-limit to let it use that too",
          folders_[folder].string(), format_size(limits_.reserves[folder])));
    }
  }

  /// Files go round the folders, to share the traffic, but skip those with little space for them to grow.
  [[nodiscard]] std::uint32_t choose_folder(FileNumber number, FolderSet full,
                                            std::uint64_t peak_bytes) const {
    if (folders_.size() == 1) {
      return 0;
    }
    const std::uint64_t ample_bytes = peak_bytes / 8 + options_.least_commit_bytes;
    std::optional<std::uint32_t> emptiest;
    std::uint64_t most_free = 0;
    for (std::size_t turn = 0; turn < folders_.size() && most_free < ample_bytes; ++turn) {
      const auto folder =
          static_cast<std::uint32_t>((static_cast<std::uint64_t>(number) + turn) % folders_.size());
      if (full[folder]) {
        continue;
      }
      if (const std::uint64_t free = usable_bytes_in(folder); !emptiest || free > most_free) {
        emptiest = folder;
        most_free = free;
      }
    }
    return emptiest.value_or(0);
  }

  DiskStoreOptions options_;
  FolderLocks locks_;
  RunId run_;
  std::vector<std::filesystem::path> folders_;
  DiskLimits limits_;

  mutable std::mutex mutex_;
  Ledger ledger_;
  std::exception_ptr out_of_space_;
  FilePool pool_;
  Committer committer_;
};

}  // namespace

std::unique_ptr<RecordStore> make_disk_store(const DiskStoreOptions& options, const Checkpoint& run,
                                             FolderLocks locks) {
  return std::make_unique<DiskStore>(options, run, std::move(locks));
}

}  // namespace tilecensus
