#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <memory>
#include <mutex>

#include "storage/records/run_files.hpp"

namespace tilecensus {

/// Lends a run's frontier files to threads, keeping few of them open however many threads there are.
/// A thread holds at most one loan at a time, so waiting for a free handle cannot deadlock.
class FilePool {
  struct Handle {
    FileNumber number = FileNumber::none;
    bool lent = true;
    std::unique_ptr<File> file;
  };
  using HandleList = std::list<Handle>;

  struct GiveBack {
    FilePool* pool;
    HandleList::iterator handle;

    void operator()(File* /*file*/) const { pool->take_back(handle); }
  };

 public:
  using Loan = std::unique_ptr<File, GiveBack>;

  FilePool(FileSystem& file_system, const Checkpoint& run, Access access)
      : file_system_(file_system), run_(label_of(run)), access_(access) {}

  /// Creates the file if it is new. Otherwise throws DamageError if it is missing, unless its whole folder
  /// is.
  [[nodiscard]] Loan open(const FrontierFile& file, bool is_new = false);
  void remove(const FrontierFile& file);
  void rename(const FrontierFile& from, const FrontierFile& to);

  /// Throws if closing a file has ever failed, which may have lost what was written to it.
  void check_closes() const;

 private:
  HandleList::iterator borrow(FileNumber number);
  void close_handles(FileNumber number);
  void take_back(HandleList::iterator handle);

  FileSystem& file_system_;
  Checkpoint run_;
  Access access_;

  mutable std::mutex mutex_;
  std::condition_variable returned_;
  HandleList handles_;  ///< the least recently used comes first
  std::exception_ptr close_failure_;
};

}  // namespace tilecensus
