#include "enumerator/search/store_budget.hpp"

#include <algorithm>
#include <set>

#include "enumerator/cluster/rank_folders.hpp"
#include "storage/records/run_files.hpp"
#include "storage/system/disks.hpp"

namespace tilecensus {
namespace {

/// The most that the live records should take in a store of this size.
double live_capacity(double store_bytes, Medium medium) {
  // A store in memory cannot wait for space, and the balls of small puzzles are uneven.
  constexpr double live_fraction_of_memory = 0.85;
  if (medium == Medium::memory) {
    return live_fraction_of_memory * store_bytes;
  }
  // In a tiny store all slices of a ball share a file, so it holds two whole balls and gives up all else.
  return std::max(store_bytes - slack_bytes(store_bytes), store_bytes / 2);
}

}  // namespace

StoreBudget::StoreBudget(const SearchSetup& setup, std::optional<std::uint64_t> limit_bytes,
                         std::size_t least_ranks)
    : setup_(&setup), limit_bytes_(std::min(limit_bytes.value_or(unlimited_bytes), unlimited_bytes)) {
  FileSystem& file_system = *setup.settings.disk.file_system;
  std::set<std::size_t> ranks_here;
  for (const std::filesystem::path& disk : one_folder_per_disk(setup.options.work_dirs)) {
    std::uint64_t held = 0;
    std::filesystem::path folder;
    for (const std::filesystem::path& work_dir : setup.options.work_dirs) {
      if (!on_same_disk(work_dir, disk)) {
        continue;
      }
      folder = file_system.resolve(work_dir);
      for (const std::size_t rank : ranks_with_folders(folder, file_system)) {
        const std::uint64_t bytes = run_file_bytes(file_system, rank_folder(folder, rank));
        held += bytes;
        if (bytes > 0 && rank < setup.options.cluster.size()) {
          ranks_here.insert(rank);
        }
      }
    }
    const std::uint64_t free = file_system.free_bytes(folder);
    reserves_[folder] = limit_bytes ? 0 : reserve_bytes(free, held + setup.options.other_disk_bytes);
    held_bytes_ += held;
    reserved_bytes_ += reserves_[folder];
  }
  ranks_ = std::max(least_ranks, ranks_here.size());
}

DiskLimits StoreBudget::limits(std::span<const std::filesystem::path> folders) const {
  DiskLimits limits{.bytes = limit_bytes_, .other_bytes = setup_->options.other_disk_bytes};
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const auto disk = std::ranges::find_if(
        reserves_, [&](const auto& one) { return on_same_disk(one.first, folders[index]); });
    limits.reserves.at(index) = (disk == reserves_.end() ? reserves_.begin() : disk)->second;
  }
  return limits;
}

std::uint64_t StoreBudget::usable_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [folder, reserve] : reserves_) {
    const std::uint64_t free = setup_->settings.disk.file_system->free_bytes(folder);
    bytes += free == unlimited_bytes ? free : (free - std::min(free, reserve)) / ranks_;
  }
  return bytes;
}

CodingPolicy StoreBudget::policy(Compression compression, StoreUsage usage, const RankLoad& load) const {
  const Medium medium = setup_->resources.medium;
  std::uint64_t capacity = setup_->resources.store_bytes;
  if (medium == Medium::disk) {
    // Others write to a disk too, so a run plans to stay a little short of what it may have.
    capacity = std::min((usage.bytes + usable_bytes()) / 32 * 31, limit_bytes());
    capacity -= std::min(capacity, usage.checkpoint_bytes);
  }
  const MemoryBudget& budget = setup_->budget;
  const std::uint64_t for_slices_under_way = budget.all_threads() * budget.record_bytes;
  return {.codings = codings_for(compression, medium, budget.allows_costly),
          .live_capacity = live_capacity(static_cast<double>(capacity), medium) / load.held,
          .longest_pass = setup_->pass_length.value_or(budget.longest_pass),
          .forces_longest_pass = setup_->pass_length.has_value(),
          .cache_bytes = static_cast<double>(budget.cache_bytes -
                                             std::min(budget.cache_bytes / 2, for_slices_under_way))};
}

}  // namespace tilecensus
