// The locks of the real file system.
//
// flock() on a folder keeps out the processes of this machine, but not other clients of NFS or Lustre. So a
// writer also takes a record lock on a regular file in the folder, which those file systems do pass on.
#pragma once

#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>
#include <optional>

#include "storage/system/descriptor.hpp"

namespace tilecensus {

class PosixFolderLock final : public FolderLock {
 public:
  explicit PosixFolderLock(const std::filesystem::path& folder)
      : folder_(open_folder(folder)), lock_path_(folder / lock_file_name) {}

  ~PosixFolderLock() override {
    if (owns_lock_file_) {
      ::unlinkat(folder_.number(), lock_path_.filename().c_str(), 0);
    }
  }

  bool try_lock(Access access) {
    const int result = ::flock(folder_.number(), (access == Access::write ? LOCK_EX : LOCK_SH) | LOCK_NB);
    if (result < 0 && errno == EWOULDBLOCK) {
      return false;
    }
    folder_.check(result, "lock");
    if (access == Access::read) {
      return !lock_file_is_held();
    }
    // flock() cannot be tested without being taken. So a writer also raises a flag that excludes nobody.
    record_lock(folder_, F_OFD_SETLK, F_RDLCK);
    return take_lock_file();
  }

  bool has_writer() { return record_lock(folder_, F_OFD_GETLK, F_WRLCK) == F_RDLCK || lock_file_is_held(); }

 private:
  /// Sets or tests a record lock on a whole file. Returns the type that fcntl() leaves, or nothing if it
  /// fails.
  static std::optional<short> record_lock(const Descriptor& file, int command, short type) {
    struct flock whole {};
    whole.l_type = type;
    whole.l_whence = SEEK_SET;
    return ::fcntl(file.number(), command, &whole) == 0 ? std::optional(whole.l_type) : std::nullopt;
  }

  [[nodiscard]] int open_lock_file(int flags) const {
    return open_descriptor(lock_path_.filename(), flags | O_NOFOLLOW | O_NONBLOCK, folder_.number());
  }

  bool lock_file_is_held() {
    const int number = open_lock_file(O_RDONLY);
    return number >= 0 &&
           record_lock(Descriptor(number, "open", lock_path_), F_OFD_GETLK, F_RDLCK) == F_WRLCK;
  }

  /// A writer removes the file as it leaves, so a lock on a file that has lost its name counts for nothing.
  bool take_lock_file() {
    struct stat status {};
    do {
      Descriptor& file = lock_file_.emplace(open_lock_file(O_RDWR | O_CREAT), "create", lock_path_);
      // Any other failure comes from a file system without such locks, where flock() must do.
      if (!record_lock(file, F_OFD_SETLK, F_WRLCK) && (errno == EAGAIN || errno == EACCES)) {
        return false;
      }
      file.check(::fstat(file.number(), &status), "examine");
    } while (status.st_nlink == 0);
    owns_lock_file_ = S_ISREG(status.st_mode) && status.st_size == 0;
    return true;
  }

  Descriptor folder_;
  std::filesystem::path lock_path_;
  std::optional<Descriptor> lock_file_;
  bool owns_lock_file_ = false;
};

}  // namespace tilecensus
