// A table or a database while it is written: the folder FILE.partial, which one process holds at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "storage/system/file_system.hpp"

namespace tilecensus {

class Draft {
 public:
  /// While another process holds the folder, it calls `wait`. Throws InputError if there is no `wait` then,
  /// or if the folder is the user's.
  Draft(std::shared_ptr<FileSystem> file_system, const std::filesystem::path& target,
        const std::function<void()>& wait = {});
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  /// Removes the draft, unless it has a checkpoint from which a later run can go on.
  ~Draft();

  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path file() const;

  /// The work folder of the run that last wrote here, or an empty path. It is only a hint.
  [[nodiscard]] std::filesystem::path owner() const;
  void set_owner(const std::filesystem::path& work_dir);

  /// Starts afresh, with a file of zeros that has its space on the disk.
  std::unique_ptr<File> start(std::uint64_t bytes);
  /// One more handle on the file.
  [[nodiscard]] std::unique_ptr<File> open() const;

  /// Nothing unless there is a checkpoint, and a file that it tells of.
  [[nodiscard]] std::optional<std::vector<std::uint8_t>> checkpoint() const;
  /// Makes the file durable, and then the checkpoint.
  void commit(std::span<const std::uint8_t> checkpoint);

  /// Makes the file durable, and gives it the target's name in place of whatever has that.
  void publish();

 private:
  /// Drops the file and the checkpoint.
  void clear();
  [[nodiscard]] bool is_own_folder() const;
  [[nodiscard]] std::optional<std::vector<std::uint8_t>> content_of(std::string_view name) const;

  std::shared_ptr<FileSystem> file_system_;
  std::filesystem::path target_;
  std::filesystem::path folder_;
  std::unique_ptr<FolderLock> lock_;
};

}  // namespace tilecensus
