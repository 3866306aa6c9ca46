#include "storage/records/file_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// Shared between the pool and the folders' locks.
constexpr std::size_t most_descriptors = 36;

}  // namespace

FilePool::Loan::Loan(Loan&& other) noexcept
    : pool_(std::exchange(other.pool_, nullptr)), handle_(other.handle_) {}

FilePool::Loan::~Loan() {
  if (pool_ != nullptr) {
    pool_->take_back(handle_);
  }
}

FilePool::FilePool(FileSystem& file_system, const Checkpoint& run, Access access)
    : file_system_(file_system), run_(run.run), folders_(run.folders), access_(access) {}

FilePool::Loan FilePool::create(const FrontierFile& file) {
  Loan loan = borrow(file);
  loan.handle_->path = path_of(file);
  loan.handle_->file = file_system_.create(loan.path());
  return loan;
}

FilePool::Loan FilePool::open(const FrontierFile& file) {
  Loan loan = borrow(file);
  Handle& handle = *loan.handle_;
  if (!handle.file) {
    handle.path = path_of(file);
    handle.file = file_system_.open(handle.path, access_);
    if (!handle.file) {
      throw_missing(file);
    }
  }
  return loan;
}

void FilePool::throw_missing(const FrontierFile& file) const {
  const std::filesystem::path& folder = folders_[file.folder];
  if (!file_system_.open(folder / label_name(run_, file.folder).text(), Access::read)) {
    throw StorageError(fmt::format(
        "the work folder {} has gone: if it was moved or unmounted, resume the run where it is now",
        folder.string()));
  }
  throw_damage(path_of(file), "it is missing");
}

void FilePool::remove(const FrontierFile& file) {
  file_system_.remove(path_of(file));
  close_handles(file.number);
}

void FilePool::rename(const FrontierFile& from, const FrontierFile& to) {
  file_system_.rename(path_of(from), path_of(to));
  close_handles(from.number);
}

void FilePool::close_handles(FileNumber number) {
  // Closing the last handle frees the space, which is slow, so it happens after the lock is released.
  HandleList closing;
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] {
    return std::none_of(handles_.begin(), handles_.end(),
                        [&](const Handle& handle) { return handle.number == number && handle.lent; });
  });
  for (auto next = handles_.begin(); next != handles_.end();) {
    if (const auto handle = next++; handle->number == number) {
      closing.splice(closing.end(), handles_, handle);
    }
  }
}

void FilePool::check_closes() const {
  const std::scoped_lock lock(mutex_);
  if (close_failure_) {
    std::rethrow_exception(close_failure_);
  }
}

/// An idle handle of the file if there is one, and otherwise a handle that is yet to be opened.
FilePool::Loan FilePool::borrow(const FrontierFile& file) {
  const auto is_idle = [](const Handle& handle) { return !handle.lent; };
  const auto is_full = [&] { return handles_.size() + folders_.size() >= most_descriptors; };
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return !is_full() || std::any_of(handles_.begin(), handles_.end(), is_idle); });
  for (auto handle = handles_.begin(); handle != handles_.end(); ++handle) {
    if (!handle->lent && handle->number == file.number) {
      handle->lent = true;
      return {*this, handle};
    }
  }
  if (is_full()) {
    const auto oldest = std::find_if(handles_.begin(), handles_.end(), is_idle);
    try {
      oldest->file->close();
    } catch (const StorageError&) {
      close_failure_ = std::current_exception();
    }
    handles_.erase(oldest);
  }
  handles_.emplace_back().number = file.number;
  return {*this, std::prev(handles_.end())};
}

void FilePool::take_back(HandleList::iterator handle) {
  const std::scoped_lock lock(mutex_);
  if (handle->file) {
    handle->lent = false;
    handles_.splice(handles_.end(), handles_, handle);
  } else {
    handles_.erase(handle);
  }
  returned_.notify_all();
}

std::filesystem::path FilePool::path_of(const FrontierFile& file) const {
  return folders_[file.folder] / frontier_name(run_, file.number).text();
}

}  // namespace tilecensus
