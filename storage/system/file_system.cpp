#include "storage/system/file_system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "storage/system/descriptor.hpp"
#include "storage/system/direct_io.hpp"
#include "storage/system/disks.hpp"
#include "storage/system/folder_lock.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using std::filesystem::path;

static_assert(sizeof(off_t) == sizeof(std::uint64_t), "files grow past 4 GiB");

/// A file that got the number of a closed standard stream would receive whatever is printed. Writing to the
/// stand-in fails, as it did before.
void fill_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) {
      open_descriptor("/dev/null", O_RDONLY);  // It takes the lowest free number, for good.
    }
  }
}

class PosixFile final : public File {
 public:
  PosixFile(int number, const char* action, const path& name, std::shared_ptr<DirectIo> direct_io)
      : file_(number, action, name), direct_io_(std::move(direct_io)) {}

  struct stat status() {
    struct stat result {};
    file_.check(::fstat(file_.number(), &result), "examine");
    return result;
  }

  [[nodiscard]] const path& name() const override { return file_.name(); }
  std::uint64_t size() override { return static_cast<std::uint64_t>(status().st_size); }

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    std::size_t done = is_direct_ ? direct_io_->read(file_.number(), offset, bytes) : 0;
    while (done < bytes.size()) {
      const auto rest = bytes.subspan(done);
      const auto position = static_cast<off_t>(offset + done);
      const std::size_t count = file_.check(
          TEMP_FAILURE_RETRY(::pread(file_.number(), rest.data(), rest.size(), position)), "read");
      if (count == 0) {
        break;
      }
      done += count;
    }
    return done;
  }

  void write(std::uint64_t offset, std::span<const std::uint8_t> head,
             std::span<const std::uint8_t> body) override {
    // Reserving the blocks in one call spares ext4 doing so for each. If it fails, the write will tell why.
    constexpr std::size_t least_bytes_worth_reserving = std::size_t{64} << 10;
    if (body.size() >= least_bytes_worth_reserving && offset + head.size() + body.size() > size()) {
      ::fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                  static_cast<off_t>(head.size() + body.size()));
    }
    if (is_direct_ && body.size() >= DirectIo::alignment) {
      const std::uint64_t body_offset = offset + head.size();
      std::size_t done = (DirectIo::alignment - body_offset % DirectIo::alignment) % DirectIo::alignment;
      write_cached(offset, head, body.first(done));
      done += direct_io_->write(file_.number(), body_offset + done, body.subspan(done));
      write_cached(body_offset + done, {}, body.subspan(done));
    } else {
      write_cached(offset, head, body);
    }
  }

  void truncate(std::uint64_t size) override {
    file_.check(TEMP_FAILURE_RETRY(::ftruncate(file_.number(), static_cast<off_t>(size))), "truncate");
  }

  void allocate(std::uint64_t size) override {
    const auto result = TEMP_FAILURE_RETRY(::fallocate(file_.number(), 0, 0, static_cast<off_t>(size)));
    if (errno == ENOSPC || errno == EDQUOT) {
      file_.check(result, "write");
    }
    truncate(size);
  }

  void sync() override { file_.check(::fdatasync(file_.number()), "sync"); }
  void close() override { file_.close(); }

  void prefetch(std::uint64_t offset, std::uint64_t bytes) override {
    // Linux reads at most one device request for each call.
    constexpr std::uint64_t piece = std::uint64_t{1} << 20;
    for (std::uint64_t done = 0; done < bytes; done += piece) {
      ::posix_fadvise(file_.number(), static_cast<off_t>(offset + done),
                      static_cast<off_t>(std::min(piece, bytes - done)), POSIX_FADV_WILLNEED);
    }
  }

  void start_sync() override { ::sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE); }
  void set_direct(bool direct) override { is_direct_ = direct; }

 private:
  void write_cached(std::uint64_t offset, std::span<const std::uint8_t> head,
                    std::span<const std::uint8_t> body) {
    while (!head.empty() || !body.empty()) {
      const std::array<iovec, 2> parts{{{const_cast<std::uint8_t*>(head.data()), head.size()},
                                        {const_cast<std::uint8_t*>(body.data()), body.size()}}};
      const auto position = static_cast<off_t>(offset);
      const std::size_t count = file_.check(
          TEMP_FAILURE_RETRY(::pwritev(file_.number(), parts.data(), parts.size(), position)), "write");
      const std::size_t of_head = std::min(count, head.size());
      head = head.subspan(of_head);
      body = body.subspan(count - of_head);
      offset += count;
    }
  }

  Descriptor file_;
  std::shared_ptr<DirectIo> direct_io_;
  bool is_direct_ = false;
};

class PosixFileSystem final : public FileSystem {
 public:
  std::unique_ptr<File> open(const path& name, Access access) override {
    // O_NONBLOCK keeps a pipe of this name from hanging us. But it fails on a regular file on which a file
    // server holds a lease, and then we wait for the lease to end.
    const int mode = access == Access::write ? O_RDWR : O_RDONLY;
    int number = open_descriptor(name, mode | O_NONBLOCK);
    if (number < 0 && errno == EWOULDBLOCK) {
      number = open_descriptor(name, mode);
    }
    if (number < 0 && errno == ENOENT) {
      return nullptr;
    }
    auto file = std::make_unique<PosixFile>(number, "open", name, direct_io_);
    return S_ISREG(file->status().st_mode) ? std::move(file) : nullptr;
  }

  std::unique_ptr<File> create(const path& name) override {
    return std::make_unique<PosixFile>(open_descriptor(name, O_RDWR | O_CREAT | O_EXCL), "create", name,
                                       direct_io_);
  }

  void rename(const path& from, const path& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) {
      throw_file_error(errno, "replace", to);
    }
  }

  void remove(const path& name) override {
    if (::unlink(name.c_str()) != 0 && errno != ENOENT) {
      throw_file_error(errno, "remove", name);
    }
  }

  path resolve(const path& name) override {
    std::error_code error;
    path resolved = std::filesystem::absolute(name, error);
    if (!error) {
      resolved = std::filesystem::weakly_canonical(resolved, error);
    }
    if (error) {
      throw_file_error(error.value(), "find", name);
    }
    return resolved.has_filename() ? resolved : resolved.parent_path();
  }

  std::optional<std::vector<std::string>> list(const path& folder) override {
    std::vector<std::string> names;
    std::error_code error;
    std::filesystem::directory_iterator entry(folder, error);
    for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
      names.push_back(entry->path().filename().string());
    }
    if (error == std::errc::no_such_file_or_directory) {
      return std::nullopt;
    }
    if (error == std::errc::not_a_directory) {
      throw InputError(fmt::format("{} is not a folder", folder.string()));
    }
    if (error) {
      throw_file_error(error.value(), "list", folder);
    }
    std::sort(names.begin(), names.end());
    return names;
  }

  void create_folder(const path& folder) override {
    constexpr mode_t permissions = 0777;
    path partial;
    for (const path& part : resolve(folder)) {
      partial /= part;
      if (::access(partial.c_str(), F_OK) == 0) {
        continue;
      }
      if (::mkdir(partial.c_str(), permissions) != 0 && errno != EEXIST) {
        throw_file_error(errno, "create the folder", partial);
      }
      sync_folder(partial.parent_path());
    }
  }

  void sync_folder(const path& folder) override {
    Descriptor opened = open_folder(folder);
    // EINVAL comes from file systems that have no such operation.
    if (::fsync(opened.number()) != 0 && errno != EINVAL) {
      throw_file_error(errno, "sync the folder", folder);
    }
  }

  std::uint64_t free_bytes(const path& folder) override {
    std::error_code error;
    auto space = std::filesystem::space(folder, error);
    if (error == std::errc::no_such_file_or_directory) {
      space = std::filesystem::space(nearest_existing(folder), error);
    }
    if (error) {
      throw_file_error(error.value(), "find the free space of", folder);
    }
    const bool reports_size = space.capacity > 0 && space.available < unlimited_bytes;
    return reports_size ? space.available : unlimited_bytes;
  }

  std::unique_ptr<FolderLock> try_lock(const path& folder, Access access) override {
    auto lock = std::make_unique<PosixFolderLock>(folder);
    return lock->try_lock(access) ? std::move(lock) : nullptr;
  }

  bool has_writer(const path& folder) override { return PosixFolderLock(folder).has_writer(); }

 private:
  std::shared_ptr<DirectIo> direct_io_ = std::make_shared<DirectIo>();
};

}  // namespace

std::shared_ptr<FileSystem> posix_file_system() {
  fill_closed_standard_streams();
  return std::make_shared<PosixFileSystem>();
}

void replace_through_draft(FileSystem& file_system, const std::filesystem::path& draft,
                           const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
  const std::unique_ptr<File> file = file_system.create(draft);
  try {
    // A copy of a large file in the file cache would cost more than its writing.
    constexpr std::size_t least_direct_bytes = std::size_t{128} << 20;
    file->set_direct(bytes.size() >= least_direct_bytes);
    file->write(0, {}, bytes);
    file->sync();
    file->close();
    file_system.rename(draft, path);
  } catch (const OutOfSpaceError&) {
    file_system.remove(draft);
    throw;
  }
}

void throw_file_error(int error, const char* action, const std::filesystem::path& path) {
  const std::string failure =
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
  if (error == ENOSPC || error == EDQUOT || error == EFBIG) {
    throw OutOfSpaceError(fmt::format("out of disk space in {} ({})", path.parent_path().string(), failure));
  }
  throw StorageError(failure);
}

}  // namespace tilecensus
