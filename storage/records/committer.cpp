#include "storage/records/committer.hpp"

#include <algorithm>
#include <utility>

#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

Committer::Committer(const DiskStoreOptions& options, std::mutex& mutex, Ledger& ledger, FilePool& pool)
    : options_(options), mutex_(mutex), ledger_(ledger), pool_(pool) {
  if (options.background_commits && !options.read_only) {
    try {
      committing_ = std::thread(&Committer::keep_committing, this);
      cleaning_up_ = std::thread(&Committer::keep_cleaning_up, this);
    } catch (const std::exception&) {
      stop_threads();  // The system allows no more, so the writers do this work themselves.
    }
  }
}

Committer::~Committer() {
  stop_threads();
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
  if (!attempt(lock, &Committer::write_checkpoint)) {
    rethrow_failure(lock);
  }
}

void Committer::commit() {
  Lock lock(mutex_);
  // Shedding first makes space for the checkpoint on a full disk.
  for (const auto step : {&Committer::shed_all, &Committer::write_checkpoint, &Committer::shed_all}) {
    if (!attempt(lock, step)) {
      rethrow_failure(lock);
    }
  }
}

void Committer::pace(Lock& lock) {
  if (committing_.joinable()) {
    notice_change(lock);
    space_freed_.wait(lock, [&] { return failure_ || !ledger_.is_overfull(); });
  } else if (!commit_is_due() || attempt(lock, &Committer::write_checkpoint)) {
    attempt(lock, &Committer::clean_up);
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

/// The order is what makes a power cut harmless: the data, its names, the checkpoint, and only then
/// reuse and deletion.
void Committer::write_checkpoint() {
  const std::scoped_lock alone(one_commit_);
  Lock lock(mutex_);
  rethrow_failure(lock);
  last_commit_ = Clock::now();
  if (!ledger_.has_changes()) {
    return;
  }
  try {
    const Ledger::Commit commit = ledger_.begin_commit();
    lock.unlock();
    const Checkpoint& checkpoint = commit.checkpoint;
    const auto bytes = encode_checkpoint(checkpoint);
    if (options_.sync) {
      sync_frontier_files(commit);
    }
    pool_.check_closes();
    replace_run_file(*options_.file_system, checkpoint.run, checkpoint.folders.front() / checkpoint_name,
                     bytes, options_.sync, [&] { shed_all(); });
    lock.lock();
    ledger_.end_commit(commit, bytes.size());
    notice_change(lock);
  } catch (...) {
    // The failure must be known before the next commit starts, since that would trust this one's syncs.
    if (!lock) {
      lock.lock();
    }
    fail(lock, std::current_exception());
    throw;
  }
}

void Committer::sync_frontier_files(const Ledger::Commit& commit) {
  for (const FrontierFile& file : commit.grown_files) {
    pool_.open(file).file().start_sync();
  }
  for (const FrontierFile& file : commit.grown_files) {
    pool_.open(file).file().sync();
  }
  for (std::size_t folder = 0; folder < commit.folder_has_new_file.size(); ++folder) {
    if (commit.folder_has_new_file[folder]) {
      options_.file_system->sync_folder(commit.checkpoint.folders[folder]);
    }
  }
}

void Committer::clean_up() {
  const std::scoped_lock alone(one_cleanup_);
  Lock lock(mutex_);
  while (const auto cleanup = ledger_.next_cleanup()) {
    rethrow_failure(lock);
    lock.unlock();
    if (cleanup->file.length == 0) {
      pool_.remove(cleanup->file);
    } else {
      pool_.open(cleanup->file).file().truncate(cleanup->file.length);
    }
    lock.lock();
    ledger_.finish_next_cleanup();
    notice_change(lock);
  }
}

void Committer::shed_all() {
  {
    const Lock lock(mutex_);
    ledger_.shed_all();
  }
  clean_up();
}

void Committer::keep_committing() {
  constexpr std::chrono::milliseconds shortest_nap{1};
  constexpr std::chrono::milliseconds longest_nap{1000};
  Lock lock(mutex_);
  while (!stopping_ && !failure_) {
    if (commit_is_due()) {
      attempt(lock, &Committer::write_checkpoint);
    } else {
      commit_wanted_.wait_for(lock, std::clamp(options_.commit_interval, shortest_nap, longest_nap));
    }
  }
}

void Committer::keep_cleaning_up() {
  Lock lock(mutex_);
  while (!stopping_ && !failure_) {
    if (ledger_.next_cleanup()) {
      attempt(lock, &Committer::clean_up);
    } else {
      cleanup_wanted_.wait(lock);
    }
  }
}

void Committer::stop_threads() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  commit_wanted_.notify_one();
  cleanup_wanted_.notify_one();
  for (std::thread* thread : {&committing_, &cleaning_up_}) {
    if (thread->joinable()) {
      thread->join();
    }
  }
}

bool Committer::attempt(Lock& lock, void (Committer::*step)()) {
  lock.unlock();
  try {
    (this->*step)();
  } catch (...) {
    lock.lock();
    fail(lock, std::current_exception());
    return false;
  }
  lock.lock();
  return true;
}

bool Committer::commit_is_due() const {
  const auto waited = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - last_commit_);
  return ledger_.has_changes() && (ledger_.commit_is_due() || waited >= options_.commit_interval);
}

}  // namespace tilecensus
