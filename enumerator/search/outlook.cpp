#include "enumerator/search/outlook.hpp"

#include <algorithm>

#include "enumerator/search/budget.hpp"
#include "enumerator/search/forecast.hpp"

namespace tilecensus {
namespace {

/// How many times longer the latest depths took than the model says.
double slowness(const Forecast& forecast, std::span<const DepthReport> finished, std::uint64_t threshold,
                const Pace& pace) {
  constexpr double weight_of_depth_before = 0.8;
  // Depths that take less than this in all tell little about long ones.
  constexpr double telling_seconds = 0.5;
  double measured = 0;
  double modelled = 0;
  for (const DepthReport& report : finished) {
    measured = weight_of_depth_before * measured + report.wall_seconds;
    modelled = weight_of_depth_before * modelled + forecast.seconds(report.depth, threshold, pace);
  }
  return (measured + telling_seconds) / (modelled + telling_seconds);
}

}  // namespace

Outlook outlook_of(const StateSpace& space, std::span<const DepthReport> finished,
                   const RunConditions& conditions) {
  // No report says how its depth was coded. Those below the least threshold were `fast`; they give a first
  // threshold, which tells the same of more depths.
  const bool tight = conditions.compression == Compression::small;
  Forecast forecast(space, finished, tight ? always_small : least_automatic_threshold, conditions.max_depth);
  const std::uint64_t room_bytes = scaled_bytes(conditions.room_bytes, 1 / conditions.share_held);
  forecast.fit_sizes(finished, forecast.threshold_for(conditions.compression, room_bytes));

  const std::uint64_t threshold = forecast.threshold_for(conditions.compression, room_bytes);
  Outlook outlook;
  const std::size_t next = finished.size();
  if (next < forecast.depths()) {
    const Pace pace{.threads = conditions.threads};
    const double factor = slowness(forecast, finished, threshold, pace);
    outlook.next_depth_seconds = factor * forecast.seconds(next, threshold, pace);
    outlook.later_seconds = factor * forecast.total_seconds(threshold, pace, next + 1);
  }
  return outlook;
}

std::uint64_t scaled_bytes(std::uint64_t bytes, double factor) {
  const double scaled = static_cast<double>(bytes) * factor;
  return scaled < static_cast<double>(always_fast) ? static_cast<std::uint64_t>(scaled) : always_fast;
}

std::uint64_t threshold_in_memory(const SearchOptions& options) {
  return fixed_threshold(options.compression).value_or(memory_store_bytes(options) / 5 * 4);
}

std::uint64_t sure_room_bytes(const SearchOptions& options, FileSystem& file_system, std::uint64_t held_bytes,
                              std::size_t ranks_on_disk) {
  std::uint64_t free_bytes = 0;
  for (const std::filesystem::path& folder : options.work_dirs) {
    free_bytes = std::max(free_bytes, file_system.free_bytes(folder) / ranks_on_disk);
  }
  const std::uint64_t room =
      scaled_bytes(held_bytes + std::min(free_bytes, always_fast - held_bytes), usable_share_of_disk);
  return std::min(room, options.disk_limit_bytes.value_or(room));
}

}  // namespace tilecensus
