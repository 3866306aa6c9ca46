// Which disk holds a folder, and how much of it may be used. The folders need not exist yet.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "storage/system/file_system.hpp"

namespace tilecensus {

/// The folder, or else its nearest ancestor that exists.
std::filesystem::path nearest_existing(const std::filesystem::path& folder);

/// Whether the two share their free space.
bool on_same_disk(const std::filesystem::path& one, const std::filesystem::path& other);

/// One existing folder on each of the disks that these folders are on.
std::vector<std::filesystem::path> one_folder_per_disk(std::span<const std::filesystem::path> folders);

/// What a job leaves to others unless it is told otherwise: a tenth of the free space, or 20 GB if that is
/// less. What the job holds already counts as free, so that the reserve is the same however often it resumes.
std::uint64_t reserve_bytes(std::uint64_t free_bytes, std::uint64_t held_bytes);

/// What a job may add to the folder's disk by default. Nothing if the file system reports no size.
std::optional<std::uint64_t> usable_bytes(FileSystem& file_system, const std::filesystem::path& folder,
                                          std::uint64_t held_bytes = 0);

/// Throws InputError, which names the file as `what`, unless it fits the limit and the folder's free space.
/// With no limit, or the greatest, it must leave the reserve.
void require_disk_space(FileSystem& file_system, const std::filesystem::path& folder, std::string_view what,
                        std::uint64_t bytes, std::optional<std::uint64_t> limit);

/// Whether the folder's files are kept in memory alone, as on tmpfs.
bool is_kept_in_memory(const std::filesystem::path& folder);

}  // namespace tilecensus
