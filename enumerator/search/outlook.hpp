// What a running search expects of its remaining depths. It is refitted after each depth.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "enumerator/search/forecast.hpp"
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
  CodingPolicy policy = {};
  std::size_t threads = 1;
};

Outlook outlook_of(const StateSpace& space, std::span<const DepthReport> finished,
                   const RunConditions& conditions);

/// The most that a run which holds `held_bytes` can count on. Several folders may share a disk, so only the
/// roomiest counts.
std::uint64_t sure_room_bytes(const SearchOptions& options, FileSystem& file_system, std::uint64_t held_bytes,
                              std::size_t ranks_on_disk = 1);

}  // namespace tilecensus
