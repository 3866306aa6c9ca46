#include "storage/records/file_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "tilecensus/errors.hpp"

namespace tilecensus {

FilePool::Loan FilePool::open(const FrontierFile& file, bool is_new) {
  const auto handle = borrow(file.number);
  try {
    if (!handle->file) {
      const std::filesystem::path path = frontier_path(run_, file);
      handle->file = is_new ? file_system_.create(path) : file_system_.open(path, access_);
    }
    if (!handle->file && !file_system_.open(label_path(run_, file.folder), Access::read)) {
      throw StorageError(fmt::format(
          "the work folder {} has gone: if it was moved or unmounted, resume the run where it is now",
          run_.folders[file.folder].string()));
    }
    if (!handle->file) {
      throw_damage(frontier_path(run_, file), "it is missing");
    }
  } catch (...) {
    take_back(handle);
    throw;
  }
  return {handle->file.get(), {this, handle}};
}

void FilePool::remove(const FrontierFile& file) {
  file_system_.remove(frontier_path(run_, file));
  close_handles(file.number);
}

void FilePool::rename(const FrontierFile& from, const FrontierFile& to) {
  file_system_.rename(frontier_path(run_, from), frontier_path(run_, to));
  close_handles(from.number);
}

void FilePool::close_handles(FileNumber number) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] {
    return std::ranges::none_of(handles_,
                                [&](const Handle& handle) { return handle.number == number && handle.lent; });
  });
  // Closing the last handle frees the space, which is slow. Meanwhile they count as lent, and the lock is
  // free.
  std::vector<HandleList::iterator> closing;
  for (auto handle = handles_.begin(); handle != handles_.end(); ++handle) {
    if (handle->number == number) {
      handle->lent = true;
      closing.push_back(handle);
    }
  }
  lock.unlock();
  for (const HandleList::iterator handle : closing) {
    handle->file.reset();
    take_back(handle);
  }
}

void FilePool::check_closes() const {
  const std::scoped_lock lock(mutex_);
  if (close_failure_) {
    std::rethrow_exception(close_failure_);
  }
}

/// An idle handle of the file if there is one, and otherwise a handle that is yet to be opened.
FilePool::HandleList::iterator FilePool::borrow(FileNumber number) {
  constexpr std::size_t most_descriptors = 36;  // with those of the folders' locks
  const auto is_idle = [](const Handle& handle) { return !handle.lent; };
  const auto is_full = [&] { return handles_.size() + run_.folders.size() >= most_descriptors; };
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return !is_full() || std::ranges::any_of(handles_, is_idle); });
  for (auto handle = handles_.begin(); handle != handles_.end(); ++handle) {
    if (!handle->lent && handle->number == number) {
      handle->lent = true;
      return handle;
    }
  }
  if (is_full()) {
    const auto oldest = std::ranges::find_if(handles_, is_idle);
    try {
      oldest->file->close();
    } catch (const StorageError&) {
      close_failure_ = std::current_exception();
    }
    handles_.erase(oldest);
  }
  handles_.emplace_back().number = number;
  return std::prev(handles_.end());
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

}  // namespace tilecensus
