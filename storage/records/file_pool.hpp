#pragma once

#include <condition_variable>
#include <exception>
#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/system/file_system.hpp"

namespace tilecensus {

/// Lends a run's frontier files to threads, keeping few of them open however many threads there are.
/// A thread holds at most one loan at a time, so waiting for a free handle cannot deadlock.
class FilePool {
  struct Handle {
    FileNumber number = FileNumber::none;
    bool lent = true;
    std::filesystem::path path;
    std::unique_ptr<File> file;
  };
  using HandleList = std::list<Handle>;

 public:
  class Loan {
   public:
    Loan(FilePool& pool, HandleList::iterator handle) : pool_(&pool), handle_(handle) {}
    Loan(Loan&& other) noexcept;
    Loan& operator=(Loan&&) = delete;
    ~Loan();

    [[nodiscard]] File& file() const { return *handle_->file; }
    [[nodiscard]] const std::filesystem::path& path() const { return handle_->path; }

   private:
    friend FilePool;

    FilePool* pool_;
    HandleList::iterator handle_;
  };

  FilePool(FileSystem& file_system, const Checkpoint& run, Access access);

  [[nodiscard]] Loan create(const FrontierFile& file);
  /// Throws DamageError if the file is missing, unless its whole folder is.
  [[nodiscard]] Loan open(const FrontierFile& file);
  void remove(const FrontierFile& file);
  void rename(const FrontierFile& from, const FrontierFile& to);

  /// Throws if closing a file has ever failed, which may have lost what was written to it.
  void check_closes() const;

 private:
  [[noreturn]] void throw_missing(const FrontierFile& file) const;
  Loan borrow(const FrontierFile& file);
  void close_handles(FileNumber number);
  void take_back(HandleList::iterator handle);
  [[nodiscard]] std::filesystem::path path_of(const FrontierFile& file) const;

  FileSystem& file_system_;
  RunId run_;
  std::vector<std::filesystem::path> folders_;
  Access access_;

  mutable std::mutex mutex_;
  std::condition_variable returned_;
  HandleList handles_;  ///< the least recently used comes first
  std::exception_ptr close_failure_;
};

}  // namespace tilecensus
