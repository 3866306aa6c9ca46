#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilecensus {

/// An open file, used by one thread at a time. The destructor closes it and ignores errors.
class File {
 public:
  virtual ~File() = default;

  /// As it was opened.
  [[nodiscard]] virtual const std::filesystem::path& name() const = 0;
  [[nodiscard]] virtual std::uint64_t size() = 0;
  /// Returns how many bytes were read: all of them, unless the file ends first.
  [[nodiscard]] virtual std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) = 0;
  /// Writes `head` and then `body`. If it throws, any part of them may have been written.
  virtual void write(std::uint64_t offset, std::span<const std::uint8_t> head,
                     std::span<const std::uint8_t> body) = 0;
  virtual void truncate(std::uint64_t size) = 0;
  /// The same, and it takes the space on the disk now, if the file system can.
  virtual void allocate(std::uint64_t size) { truncate(size); }
  /// Makes the content durable, but not the name. After a failure the content is unknown: never retry.
  virtual void sync() = 0;
  /// Reports the write errors that some file systems keep until now.
  virtual void close() = 0;

  /// Hints, which neither fail nor wait for the disk.
  virtual void prefetch(std::uint64_t offset, std::uint64_t bytes) = 0;
  virtual void start_sync() = 0;
  /// Whether the reads and writes that follow should bypass the file cache.
  virtual void set_direct(bool /*direct*/) {}
};

/// The empty file that stands in a folder while a writer has it locked, or after that writer died.
inline constexpr std::string_view lock_file_name = ".tilecensus-lock";

/// Held until it is destroyed or its process dies.
class FolderLock {
 public:
  virtual ~FolderLock() = default;
};

/// More than any disk holds, and yet safe to add up.
inline constexpr std::uint64_t unlimited_bytes = std::uint64_t{1} << 58;

enum class Access : std::uint8_t { read, write };

/// All file access goes through here, so that tests can cut the power. Any thread may call any method.
/// A lack of space throws OutOfSpaceError; any other failure, StorageError.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Null if no regular file has this name.
  [[nodiscard]] virtual std::unique_ptr<File> open(const std::filesystem::path& path, Access access) = 0;
  /// A new, empty file. It is an error if the name is taken.
  [[nodiscard]] virtual std::unique_ptr<File> create(const std::filesystem::path& path) = 0;
  /// Replaces `to` in one step. Both are in the same folder.
  virtual void rename(const std::filesystem::path& from, const std::filesystem::path& to) = 0;
  /// Does nothing if there is no such file.
  virtual void remove(const std::filesystem::path& path) = 0;

  /// The absolute path without links or dots. It need not exist.
  [[nodiscard]] virtual std::filesystem::path resolve(const std::filesystem::path& path) = 0;
  /// The names in a folder, sorted, or nothing if there is no such folder.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> list(const std::filesystem::path& folder) = 0;
  /// Creates the folder and its parents, durably, unless they exist.
  virtual void create_folder(const std::filesystem::path& folder) = 0;
  /// Makes the folder's names durable.
  virtual void sync_folder(const std::filesystem::path& folder) = 0;
  /// On the disk that holds the folder, or will hold it once it is created. If its file system reports no
  /// size, unlimited_bytes.
  [[nodiscard]] virtual std::uint64_t free_bytes(const std::filesystem::path& folder) = 0;

  /// Readers share a folder and a writer has it alone. Null if the folder is taken.
  [[nodiscard]] virtual std::unique_ptr<FolderLock> try_lock(const std::filesystem::path& folder,
                                                             Access access) = 0;
  /// Whether a writer has the folder. Asking never gets in a writer's way.
  [[nodiscard]] virtual bool has_writer(const std::filesystem::path& folder) = 0;
};

/// Opens /dev/null in place of any standard stream that is closed, so that no file is taken for one.
std::shared_ptr<FileSystem> posix_file_system();

/// Writes a new file `draft`, and renames it to `path` beside it. Syncing the folder is left to the caller.
void replace_through_draft(FileSystem& file_system, const std::filesystem::path& draft,
                           const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

/// Throws the typed error for an errno value. `action` is a verb, such as "write".
[[noreturn]] void throw_file_error(int error, const char* action, const std::filesystem::path& path);

}  // namespace tilecensus
