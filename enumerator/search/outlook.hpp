// What a running search expects of its remaining depths. It is refitted after each depth.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "enumerator/search/cost_model.hpp"
#include "storage/file_system.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

struct Outlook {
  double next_depth_seconds = 0;
  double later_seconds = 0;

  [[nodiscard]] double seconds_left(double share_done) const {
    return (1 - share_done) * next_depth_seconds + later_seconds;
  }
};

/// How a search runs.
struct RunConditions {
  std::optional<std::size_t> max_depth;
  Compression compression = Compression::automatic;
  std::size_t threads = 1;
  std::uint64_t room_bytes = 0;  ///< the most that the store could hold
  double share_held = 1;         ///< the part of each ball that this store holds
};

Outlook outlook_of(const StateSpace& space, std::span<const DepthReport> finished,
                   const RunConditions& conditions);

/// Converts between one rank's bytes and a whole ball's, without overflow.
std::uint64_t scaled_bytes(std::uint64_t bytes, double factor);

/// In memory, the automatic threshold leaves room for the balls to grow, and needs no forecast.
std::uint64_t threshold_in_memory(const SearchOptions& options);

/// Others write to a disk too, so a run does not plan to fill it.
inline constexpr double usable_share_of_disk = 0.97;

/// The most that a run which holds `held_bytes` can count on. Several folders may share a disk, so only the
/// roomiest counts.
std::uint64_t sure_room_bytes(const SearchOptions& options, FileSystem& file_system, std::uint64_t held_bytes,
                              std::size_t ranks_on_disk = 1);

}  // namespace tilecensus
