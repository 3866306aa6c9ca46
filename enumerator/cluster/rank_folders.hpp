// Rank 0 works in the work folders themselves, as a single process does, and rank K in their subfolders
// "rank-K". So it does not matter which ranks share a file system.
#pragma once

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "storage/records/disk_store.hpp"

namespace tilecensus {

inline constexpr std::string_view rank_prefix = "rank-";

inline std::filesystem::path rank_folder(const std::filesystem::path& work_dir, std::size_t rank) {
  return rank == 0 ? work_dir : work_dir / (std::string(rank_prefix) + std::to_string(rank));
}

inline std::vector<std::filesystem::path> rank_folders(std::vector<std::filesystem::path> work_dirs,
                                                       std::size_t rank) {
  for (std::filesystem::path& folder : work_dirs) {
    folder = rank_folder(folder, rank);
  }
  return work_dirs;
}

/// Rank 0, and those after which a subfolder is named, in ascending order.
inline std::vector<std::size_t> ranks_with_folders(const std::filesystem::path& work_dir,
                                                   FileSystem& file_system = *posix_file_system()) {
  std::vector<std::size_t> ranks{0};
  const auto names = file_system.list(file_system.resolve(work_dir));
  for (const std::string& name : names.value_or(std::vector<std::string>())) {
    std::size_t rank = 0;
    if (name.starts_with(rank_prefix)) {
      std::from_chars(name.data() + rank_prefix.size(), name.data() + name.size(), rank);
    }
    if (rank_folder(work_dir, rank) == work_dir / name) {
      ranks.push_back(rank);
    }
  }
  std::ranges::sort(ranks);
  return ranks;
}

/// The ranks whose checkpoints can be read from here, in ascending order.
inline std::vector<std::size_t> visible_ranks(const std::filesystem::path& work_dir,
                                              FileSystem& file_system = *posix_file_system()) {
  std::vector<std::size_t> ranks = ranks_with_folders(work_dir, file_system);
  std::erase_if(ranks, [&](std::size_t rank) {
    const std::optional<StoreSnapshot> snapshot = read_snapshot(rank_folder(work_dir, rank), file_system);
    return !snapshot || snapshot->state.empty();
  });
  return ranks;
}

}  // namespace tilecensus
