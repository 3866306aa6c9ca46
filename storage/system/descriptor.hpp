#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "storage/system/file_system.hpp"

namespace tilecensus {

/// Opens a name, which is relative to the open folder `base` if one is given. Negative on failure.
inline int open_descriptor(const std::filesystem::path& name, int flags, int base = AT_FDCWD) {
  constexpr mode_t permissions = 0666;
  return static_cast<int>(TEMP_FAILURE_RETRY(::openat(base, name.c_str(), flags | O_CLOEXEC, permissions)));
}

/// Owns a file descriptor, and turns the failures of calls on it into errors.
class Descriptor {
 public:
  /// Takes the result of open_descriptor().
  Descriptor(int number, const char* action, const std::filesystem::path& name) : number_(number) {
    if (number < 0) {
      throw_file_error(errno, action, name);
    }
    name_ = name;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) {
      ::close(number_);
    }
  }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }

  template <typename Result>
  Result check(Result result, const char* action) {
    if (result < 0) {
      throw_file_error(errno, action, name_);
    }
    return result;
  }

  void close() {
    if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) {
      throw_file_error(errno, "close", name_);
    }
  }

 private:
  int number_;
  std::filesystem::path name_;
};

inline Descriptor open_folder(const std::filesystem::path& folder) {
  return {open_descriptor(folder, O_RDONLY | O_DIRECTORY), "open the folder", folder};
}

}  // namespace tilecensus
