// Whether a job can fit its disk. `plan` prints the verdict, and `run` acts on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "enumerator/search/trial.hpp"
#include "tools/disk_room.hpp"

namespace tilecensus::tools {

/// For one rank. Each is taken to have as much room as this one.
struct DiskVerdict {
  std::uint64_t needed_bytes = 0;     ///< the estimated peak, compressed as tightly as the options allow
  std::uint64_t free_bytes = 0;       ///< with what the run holds already
  std::uint64_t available_bytes = 0;  ///< the same, within the disk limit
  /// If the job does not fit, the last depth that should; nothing if not even the next one does.
  std::optional<std::size_t> deepest_fit = {};

  [[nodiscard]] bool fits() const { return needed_bytes <= available_bytes; }
  [[nodiscard]] bool fits_free_space() const { return needed_bytes <= free_bytes; }
};

DiskVerdict judge_disk(const Puzzle& puzzle, const Trial& trial, const SearchOptions& options,
                       const DiskRoom& room, std::size_t ranks);

/// Throws InputError if the job is not expected to fit the free space, and warns if only the disk limit is
/// too low.
void check_disk_room(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks);

}  // namespace tilecensus::tools
