#include "storage/records/committer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace tilecensus {

Committer::Committer(const DiskStoreOptions& options, std::mutex& mutex, Ledger& ledger, FilePool& pool)
    : options_(options), mutex_(mutex), ledger_(ledger), pool_(pool) {
  if (options.background_commits && !options.read_only) {
    try {
      cleaning_up_ = std::jthread(std::bind_front(&Committer::keep_cleaning_up, this));
      committing_ = std::jthread(std::bind_front(&Committer::keep_committing, this));
    } catch (const std::exception&) {
      cleaning_up_ = {};  // The system allows no more threads, so the writers do this work themselves.
    }
  }
}

Committer::~Committer() {
  committing_ = {};
  cleaning_up_ = {};
  try {
    for (const FrontierFile& file : ledger_.unneeded_files()) {
      pool_.remove(file);
    }
  } catch (const std::exception&) {
    return;  // The next opening removes them.
  }
}

void Committer::make_durable() {
  Lock lock(mutex_);
  write_checkpoint(lock);
  rethrow_failure(lock);
}

void Committer::commit() {
  Lock lock(mutex_);
  shed_all(lock);  // This makes space for the checkpoint on a full disk.
  write_checkpoint(lock);
  shed_all(lock);
}

void Committer::pace(Lock& lock) {
  if (committing_.joinable()) {
    notice_change(lock);
    space_freed_.wait(lock, [&] { return failure_ || !ledger_.is_overfull(); });
  } else {
    if (commit_is_due()) {
      write_checkpoint(lock);
    }
    clean_up(lock);
  }
  rethrow_failure(lock);
}

void Committer::notice_change(const Lock& /*lock*/) {
  if (ledger_.commit_is_due()) {
    commit_wanted_.notify_one();
  }
  if (ledger_.next_cleanup()) {
    cleanup_wanted_.notify_one();
  }
  if (!ledger_.is_overfull()) {
    space_freed_.notify_all();
  }
}

void Committer::fail(const Lock& /*lock*/, std::exception_ptr failure) {
  if (!failure_) {
    failure_ = std::move(failure);
  }
  space_freed_.notify_all();
}

void Committer::rethrow_failure(const Lock& /*lock*/) const {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

/// Runs a step in its turn, unless something has failed. Its own failure is kept before the turn ends, since
/// the next commit would trust this one's syncs.
void Committer::attempt(Lock& lock, std::mutex& turn, const std::function<void()>& step) {
  lock.unlock();
  const std::scoped_lock alone(turn);
  lock.lock();
  try {
    rethrow_failure(lock);
    step();
  } catch (...) {
    fail(lock, std::current_exception());
  }
}

void Committer::write_checkpoint(Lock& lock) {
  attempt(lock, one_commit_, [&] {
    since_commit_.lap();
    if (ledger_.has_changes()) {
      const Ledger::Commit commit = ledger_.begin_commit();
      ledger_.end_commit(commit, write_files(lock, commit));
      notice_change(lock);
    }
  });
}

/// The order is what makes a power cut harmless: the data, its names, the checkpoint, and only then
/// reuse and deletion. Returns the checkpoint's size.
std::uint64_t Committer::write_files(Lock& lock, const Ledger::Commit& commit) {
  const Unlocked unlocked(lock);
  for (const FrontierFile& file : commit.grown_files) {
    pool_.open(file)->start_sync();
  }
  for (const FrontierFile& file : commit.grown_files) {
    pool_.open(file)->sync();
  }
  const Checkpoint& checkpoint = commit.checkpoint;
  for (const std::uint32_t folder : commit.folders_with_new_files) {
    options_.file_system->sync_folder(checkpoint.folders[folder]);
  }
  pool_.check_closes();
  return write_checkpoint_file(*options_.file_system, checkpoint.folders[0] / checkpoint_name, checkpoint,
                               [&] {
                                 Lock again(mutex_);
                                 shed_all(again);
                               });
}

void Committer::clean_up(Lock& lock) {
  attempt(lock, one_cleanup_, [&] {
    while (const auto cleanup = ledger_.next_cleanup()) {
      rethrow_failure(lock);
      if (const Unlocked unlocked(lock); cleanup->file.length == 0) {
        pool_.remove(cleanup->file);
      } else {
        pool_.open(cleanup->file)->truncate(cleanup->file.length);
      }
      ledger_.finish_next_cleanup();
      notice_change(lock);
    }
  });
}

void Committer::shed_all(Lock& lock) {
  ledger_.shed_all();
  clean_up(lock);
  rethrow_failure(lock);
}

void Committer::keep_committing(const std::stop_token& stop) {
  using std::chrono::milliseconds;
  const milliseconds nap = std::clamp(options_.commit_interval, milliseconds(1), milliseconds(1000));
  Lock lock(mutex_);
  while (!stop.stop_requested() && !failure_) {
    if (commit_is_due()) {
      write_checkpoint(lock);
    } else {
      commit_wanted_.wait_for(lock, stop, nap, [&] { return commit_is_due(); });
    }
  }
}

void Committer::keep_cleaning_up(const std::stop_token& stop) {
  Lock lock(mutex_);
  while (cleanup_wanted_.wait(lock, stop, [&] { return !failure_ && ledger_.next_cleanup(); })) {
    clean_up(lock);
  }
}

bool Committer::commit_is_due() const {
  const std::chrono::duration<double> waited(since_commit_.seconds());
  return ledger_.has_changes() && (ledger_.commit_is_due() || waited >= options_.commit_interval);
}

}  // namespace tilecensus
