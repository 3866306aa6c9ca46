#include "enumerator/search/outlook.hpp"

#include <algorithm>
#include <limits>

namespace tilecensus {
namespace {

/// How many times longer the latest depths took than the model says.
double slowness(const Forecast& forecast, std::span<const DepthReport> finished, const CodingPolicy& policy,
                const Pace& pace) {
  constexpr double weight_of_depth_before = 0.8;
  // Depths that take less than this in all tell little about long ones.
  constexpr double telling_seconds = 0.5;
  double measured = 0;
  double modelled = 0;
  for (const DepthReport& report : finished) {
    measured = weight_of_depth_before * measured + report.wall_seconds;
    modelled = weight_of_depth_before * modelled + forecast.seconds(report.depth, policy, pace);
  }
  return (measured + telling_seconds) / (modelled + telling_seconds);
}

}  // namespace

Outlook outlook_of(const StateSpace& space, std::span<const DepthReport> finished,
                   const RunConditions& conditions) {
  const Forecast forecast(space, finished, Coding::packed, conditions.max_depth);
  const std::size_t next = finished.size();
  if (next >= forecast.depths()) {
    return {};
  }
  const Pace pace{.threads = conditions.threads};
  const double factor = slowness(forecast, finished, conditions.policy, pace);
  return {.next_depth_seconds = factor * forecast.seconds(next, conditions.policy, pace),
          .later_seconds = factor * forecast.total_seconds(conditions.policy, pace, next + 1)};
}

std::uint64_t sure_room_bytes(const SearchOptions& options, FileSystem& file_system, std::uint64_t held_bytes,
                              std::size_t ranks_on_disk) {
  std::uint64_t free_bytes = 0;
  for (const std::filesystem::path& folder : options.work_dirs) {
    free_bytes = std::max(free_bytes, file_system.free_bytes(folder) / ranks_on_disk);
  }
  // Others write to a disk too, so a run plans to leave one part in this many.
  constexpr std::uint64_t parts = 32;
  const std::uint64_t all =
      held_bytes + std::min(free_bytes, std::numeric_limits<std::uint64_t>::max() - held_bytes);
  const std::uint64_t room = all - all / parts;
  return std::min(room, options.disk_limit_bytes.value_or(room));
}

}  // namespace tilecensus
