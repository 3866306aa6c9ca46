// What a search would take on this machine. All are estimates; docs/overnight.md describes the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "tilecensus/enumerate.hpp"
#include "tilecensus/status.hpp"

namespace tilecensus {

/// Whether a search can fit its disk. In a cluster this is for one rank, and each is taken to have as much
/// space.
struct DiskVerdict {
  /// The estimated peak, compressed as tightly as the options allow.
  std::uint64_t needed_bytes = 0;
  std::uint64_t free_bytes = 0;       ///< with what the run holds already, and without the reserve
  std::uint64_t available_bytes = 0;  ///< the same, within the disk limit
  /// If the job does not fit, the last depth that should; nothing if not even the next one does.
  std::optional<std::size_t> deepest_fit = {};
  std::uint64_t reserve_bytes = 0;  ///< what is left to others, unless there is a disk limit
  /// False if a file system reports no size and there is no limit. More is then available than any search
  /// needs.
  bool is_bounded = true;
  std::uint64_t margin_bytes = 0;  ///< by which the estimate may be too low

  [[nodiscard]] bool fits() const { return needed_bytes + margin_bytes <= available_bytes; }
  [[nodiscard]] bool may_fit() const { return needed_bytes <= available_bytes; }
  [[nodiscard]] bool fits_free_space() const { return needed_bytes <= free_bytes; }
};

struct PlannedDepth {
  std::uint64_t states = 0;
  bool counted = false;  ///< `states` is exact
  std::uint64_t fast_bytes = 0;
  std::uint64_t small_bytes = 0;
  std::uint64_t smallest_bytes = 0;
  double seconds = 0;
};

/// The cost of the search under one way of compressing.
struct PlannedCost {
  std::uint64_t peak_disk_bytes = 0;
  double seconds = 0;
};

struct Plan {
  std::uint64_t states = 0;  ///< in the goal's component; exact
  std::size_t threads = 0;
  std::size_t first_depth = 0;       ///< above 0 if a run is resumed; the costs are then for the rest
  std::vector<PlannedDepth> depths;  ///< from depth 0

  PlannedCost chosen;  ///< under the options' compression
  PlannedCost fast;
  PlannedCost small;
  PlannedCost smallest;
  std::uint64_t memory_bytes = 0;
  std::uint64_t sent_bytes = 0;  ///< to other ranks

  std::optional<DiskVerdict> verdict;  ///< nothing for a search in memory
  /// The bytes that the disks write and sync in a second, into new space and over old; 0 if not measured.
  double growing_rate = 0;
  double refilling_rate = 0;
};

/// Takes a few seconds, and leaves no file or folder. Each of the `ranks` is taken to have a machine like
/// this one, and the disk, memory and traffic are the most for any of them.
Plan make_plan(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks = 1);

/// What a search is for: enumerate(), a Layer at the options' max_depth, or a flood of all components.
enum class Purpose { run, listing, flood };

/// The plan's verdict on the work folders' disks, if that is against the search. It is quick where the search
/// clearly fits. If the status of their run is given, they are not read again. After a stop request the
/// verdict is rougher, or there is none. For a flood it is a lower bound, and there is none once that has
/// begun.
std::optional<DiskVerdict> expected_disk_shortage(const Puzzle& puzzle, const SearchOptions& options,
                                                  const std::optional<RunStatus>& status = std::nullopt,
                                                  Purpose purpose = Purpose::run);

/// Whether a search without work folders should fit its memory, and end so soon that a checkpoint would save
/// nothing.
bool suits_memory(const Puzzle& puzzle, const SearchOptions& options);

/// The work folder for a search whose options name none, in case memory does not do.
struct Fallback {
  std::filesystem::path folder;
  std::function<bool()> suits_memory;
  /// Called before the search starts in the folder.
  std::function<void(bool outgrew_memory)> on_use = {};

  /// Whether the folder is not there yet, and memory suits the search.
  [[nodiscard]] bool starts_in_memory() const;
};

/// Calls `search`, which uses `options`. If they name no work folder, they are given the fallback's: at once
/// unless the search starts in memory, and else for a second call if it outgrows its memory.
void search_with_fallback(const Fallback& fallback, SearchOptions& options,
                          const std::function<void()>& search);

}  // namespace tilecensus
