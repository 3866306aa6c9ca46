#include "storage/system/disks.hpp"

#include <fmt/format.h>
#include <linux/btrfs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <limits>
#include <string>

#include "storage/system/descriptor.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

/// btrfs gives each subvolume a device number of its own, though all share their free space.
std::string disk_identity(const std::filesystem::path& folder) {
  if (const int number = open_descriptor(folder, O_RDONLY | O_DIRECTORY); number >= 0) {
    const Descriptor opened(number, "open the folder", folder);
    if (btrfs_ioctl_fs_info_args btrfs{}; ::ioctl(number, BTRFS_IOC_FS_INFO, &btrfs) == 0) {
      return {std::begin(btrfs.fsid), std::end(btrfs.fsid)};
    }
  }
  struct stat status {};
  ::stat(folder.c_str(), &status);
  return std::to_string(status.st_dev);
}

/// An overlay has a device number of its own too, but reports the figures of the disk beneath it.
bool one_lies_over_other(const std::filesystem::path& one, const std::filesystem::path& other) {
  struct statfs first {};
  struct statfs second {};
  if (::statfs(one.c_str(), &first) != 0 || ::statfs(other.c_str(), &second) != 0) {
    return false;
  }
  const auto is_overlay = [](const struct statfs& status) {
    constexpr int fuse_magic = 0x65735546;  // Linux's headers lack it before 5.16.
    return status.f_type == OVERLAYFS_SUPER_MAGIC || status.f_type == fuse_magic;
  };
  // Others may write between the two calls.
  const auto [less_free, more_free] = std::minmax(first.f_bavail, second.f_bavail);
  return (is_overlay(first) || is_overlay(second)) && first.f_blocks == second.f_blocks &&
         more_free - less_free <= first.f_blocks / 100;
}

}  // namespace

std::filesystem::path nearest_existing(const std::filesystem::path& folder) {
  std::filesystem::path nearest = posix_file_system()->resolve(folder);
  while (::access(nearest.c_str(), F_OK) != 0 && nearest.has_relative_path()) {
    nearest = nearest.parent_path();
  }
  return nearest;
}

bool on_same_disk(const std::filesystem::path& one, const std::filesystem::path& other) {
  const std::filesystem::path first = nearest_existing(one);
  const std::filesystem::path second = nearest_existing(other);
  return disk_identity(first) == disk_identity(second) || one_lies_over_other(first, second);
}

std::vector<std::filesystem::path> one_folder_per_disk(std::span<const std::filesystem::path> folders) {
  std::vector<std::filesystem::path> chosen;
  for (const std::filesystem::path& folder : folders) {
    if (std::ranges::none_of(chosen, [&](const auto& earlier) { return on_same_disk(earlier, folder); })) {
      chosen.push_back(nearest_existing(folder));
    }
  }
  return chosen;
}

std::uint64_t reserve_bytes(std::uint64_t free_bytes, std::uint64_t held_bytes) {
  constexpr std::uint64_t most_bytes = 20'000'000'000;
  return free_bytes == unlimited_bytes ? 0 : std::min((free_bytes + held_bytes) / 10, most_bytes);
}

std::optional<std::uint64_t> usable_bytes(FileSystem& file_system, const std::filesystem::path& folder,
                                          std::uint64_t held_bytes) {
  const std::uint64_t free = file_system.free_bytes(folder);
  if (free == unlimited_bytes) {
    return std::nullopt;
  }
  return free - std::min(free, reserve_bytes(free, held_bytes));
}

void require_disk_space(FileSystem& file_system, const std::filesystem::path& folder, std::string_view what,
                        std::uint64_t bytes, std::optional<std::uint64_t> limit) {
  const std::uint64_t space = limit && *limit != std::numeric_limits<std::uint64_t>::max()
                                  ? std::min(*limit, file_system.free_bytes(folder))
                                  : usable_bytes(file_system, folder).value_or(bytes);
  if (space < bytes) {
    throw InputError(fmt::format(
        "{} needs {}, but may take only {} in '{}': free some space, or give `run` a higher --disk-limit",
        what, format_size(bytes), format_size(space), folder.string()));
  }
}

bool is_kept_in_memory(const std::filesystem::path& folder) {
  struct statfs status {};
  return ::statfs(nearest_existing(folder).c_str(), &status) == 0 &&
         (status.f_type == TMPFS_MAGIC || status.f_type == RAMFS_MAGIC);
}

}  // namespace tilecensus
