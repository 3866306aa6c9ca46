#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

#include "storage/records/disk_store.hpp"
#include "storage/records/file_pool.hpp"
#include "storage/records/ledger.hpp"
#include "storage/system/stopwatch.hpp"
#include "storage/system/unlocked.hpp"

namespace tilecensus {

/// Makes the ledger durable and does its cleanups, each in a thread of its own so that a slow deletion
/// never delays a commit. Without threads, pace() does both. Its first failure, or the first that it is told
/// of, stops both for good.
///
/// `mutex` guards the ledger and is never held during I/O. Methods that take a Lock need it held.
class Committer {
 public:
  using Lock = std::unique_lock<std::mutex>;

  Committer(const DiskStoreOptions& options, std::mutex& mutex, Ledger& ledger, FilePool& pool);
  /// Deletes the files that were never committed.
  ~Committer();

  void make_durable();
  /// Commits, and gives back the space of all that was dead before the call, spares and tails too.
  void commit();
  /// Holds a writer back while too much is waiting to be committed or deleted.
  void pace(Lock& lock);
  void notice_change(const Lock& lock);
  void fail(const Lock& lock, std::exception_ptr failure);
  void rethrow_failure(const Lock& lock) const;

 private:
  void attempt(Lock& lock, std::mutex& turn, const std::function<void()>& step);
  void write_checkpoint(Lock& lock);
  std::uint64_t write_files(Lock& lock, const Ledger::Commit& commit);
  void clean_up(Lock& lock);
  void shed_all(Lock& lock);
  void keep_committing(const std::stop_token& stop);
  void keep_cleaning_up(const std::stop_token& stop);
  [[nodiscard]] bool commit_is_due() const;

  const DiskStoreOptions& options_;
  std::mutex& mutex_;
  Ledger& ledger_;
  FilePool& pool_;

  std::mutex one_commit_;
  std::mutex one_cleanup_;
  std::condition_variable_any commit_wanted_;
  std::condition_variable_any cleanup_wanted_;
  std::condition_variable space_freed_;
  Stopwatch since_commit_;
  std::exception_ptr failure_;
  std::jthread committing_;
  std::jthread cleaning_up_;
};

}  // namespace tilecensus
