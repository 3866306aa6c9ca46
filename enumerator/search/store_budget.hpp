#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "enumerator/forecast/forecast.hpp"
#include "enumerator/search/search_context.hpp"

namespace tilecensus {

/// How many bytes one rank's store may hold, and so how it compresses. A search and its plan both ask this.
class StoreBudget {
 public:
  /// Without a limit, it settles each disk's reserve. The disks serve the ranks whose folders are on them, or
  /// `least_ranks` if those are more.
  StoreBudget(const SearchSetup& setup, std::optional<std::uint64_t> limit_bytes,
              std::size_t least_ranks = 1);

  /// For a store with these folders.
  [[nodiscard]] DiskLimits limits(std::span<const std::filesystem::path> folders) const;
  /// What the limit leaves for the store.
  [[nodiscard]] std::uint64_t limit_bytes() const {
    return limit_bytes_ - std::min(limit_bytes_, setup_->options.other_disk_bytes);
  }
  /// What a rank held when this was made.
  [[nodiscard]] std::uint64_t held_bytes() const { return held_bytes_ / ranks_; }
  /// What the disks can give a rank beyond that, as they are now. At least unlimited_bytes if it is unknown.
  [[nodiscard]] std::uint64_t usable_bytes() const;
  [[nodiscard]] std::uint64_t reserved_bytes() const { return reserved_bytes_; }

  /// For all ranks together, if the busiest has this load and its store this usage.
  [[nodiscard]] CodingPolicy policy(Compression compression, StoreUsage usage, const RankLoad& load) const;

 private:
  const SearchSetup* setup_;
  std::uint64_t limit_bytes_;
  std::map<std::filesystem::path, std::uint64_t> reserves_;  ///< by a folder on each disk
  std::uint64_t held_bytes_ = 0;
  std::uint64_t reserved_bytes_ = 0;
  std::size_t ranks_ = 1;
};

}  // namespace tilecensus
