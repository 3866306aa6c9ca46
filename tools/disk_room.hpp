// What the disks of a job's work folders offer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "enumerator/search/forecast.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus::tools {

struct DiskRoom {
  std::uint64_t free_bytes = 0;  ///< with each disk counted once
  std::uint64_t held_bytes = 0;  ///< by the run that is in the folders already
  std::size_t next_depth = 0;    ///< of that run
  bool complete = false;
  bool foreign = false;  ///< the folders hold another puzzle's run

  [[nodiscard]] std::uint64_t available_bytes() const { return free_bytes + held_bytes; }
};

/// The folders need not exist, and are not made.
DiskRoom disk_room(const Puzzle& puzzle, const SearchOptions& options);

/// How fast the disks write and sync together, by a short probe that leaves nothing behind. Nothing if one of
/// them cannot be written, or is nearly full.
std::optional<DiskRates> probe_disks(const SearchOptions& options);

}  // namespace tilecensus::tools
