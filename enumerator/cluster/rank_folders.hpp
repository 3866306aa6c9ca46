// Rank 0 works in the work folders themselves, as a single process does, and rank K in their subfolders
// "rank-K". So it does not matter which ranks share a file system.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "storage/system/file_system.hpp"

namespace tilecensus {

std::filesystem::path rank_folder(const std::filesystem::path& work_dir, std::size_t rank);
std::vector<std::filesystem::path> rank_folders(std::vector<std::filesystem::path> work_dirs,
                                                std::size_t rank);

/// Rank 0, and those after which a subfolder is named, in ascending order.
std::vector<std::size_t> ranks_with_folders(const std::filesystem::path& work_dir,
                                            FileSystem& file_system = *posix_file_system());

/// The ranks whose checkpoints can be read from here, in ascending order.
std::vector<std::size_t> visible_ranks(const std::filesystem::path& work_dir,
                                       FileSystem& file_system = *posix_file_system());

}  // namespace tilecensus
