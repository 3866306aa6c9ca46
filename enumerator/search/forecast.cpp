#include "enumerator/search/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "enumerator/search/growth_model.hpp"

namespace tilecensus {
namespace {

/// A fitted factor starts as if this much had been measured at the nominal rate, so tiny depths move it
/// little.
constexpr double prior_bytes = 1e6;
constexpr double prior_seconds = 0.005;

constexpr double threshold_over_least_peak = 1.35;
constexpr double threshold_share_of_room = 0.8;

/// Writing a byte to the file cache and reading it back, on the nominal machine.
constexpr double copy_seconds_per_byte = 0.4e-9;
constexpr double busy_share_of_threads = 0.95;

std::vector<std::uint64_t> layers_of(std::span<const DepthReport> depths) {
  std::vector<std::uint64_t> layers(depths.size());
  std::ranges::transform(depths, layers.begin(), &DepthReport::states);
  return layers;
}

}  // namespace

std::optional<std::uint64_t> fixed_threshold(Compression compression) {
  if (compression == Compression::automatic) {
    return std::nullopt;
  }
  return compression == Compression::fast ? always_fast : always_small;
}

Forecast::Forecast(StateSpace space, std::span<const DepthReport> known, std::uint64_t threshold,
                   std::optional<std::size_t> max_depth)
    : space_(std::move(space)),
      fills_(foretell_fills(layers_of(known), space_.colour_states)),
      depths_(std::min(fills_.size() - 1, max_depth.value_or(fills_.size())) + 1) {
  for (std::size_t depth = 0; depth < fills_.size(); ++depth) {
    nominal_.push_back(nominal_cost(stored_places(depth), fills_[depth]));
  }
  fit_sizes(known, threshold);
}

void Forecast::fit_sizes(std::span<const DepthReport> known, std::uint64_t threshold) {
  const bool tight = threshold == always_small;
  const double largest_fast_ball =
      ball_bytes_within(static_cast<double>(threshold)) * threshold_share_of_room;
  double measured = 0;
  double nominal = 0;
  for (const DepthReport& report : known) {
    const auto bytes = static_cast<double>(report.ball_bytes);
    if (!tight && bytes > largest_fast_ball) {
      break;
    }
    measured += std::max(0.0, bytes - overhead(report.depth, report.tasks));
    nominal += tight ? nominal_[report.depth].bytes.small : nominal_[report.depth].bytes.fast;
  }
  size_factor_ = (measured + prior_bytes) / (nominal + prior_bytes);
}

Pace Forecast::pace_of(std::span<const DepthReport> known, std::size_t threads) const {
  double kernel = prior_seconds;
  double nominal_kernel = prior_seconds;
  double codec = prior_seconds;
  double nominal_codec = prior_seconds;
  for (const DepthReport& report : known) {
    kernel += report.kernel_seconds;
    nominal_kernel += size_factor_ * nominal_[report.depth].kernel_seconds;
    codec += report.codec_seconds;
    nominal_codec += size_factor_ * nominal_[report.depth].codec_seconds.small;
  }
  return {.kernel_factor = kernel / nominal_kernel,
          .codec_factor = codec / nominal_codec,
          .serial_seconds = known.empty() ? 0 : known.back().serial_seconds,
          .threads = threads};
}

double Forecast::states(std::size_t depth) const {
  return layer_states(fills_, space_.colour_states, depth);
}

double Forecast::ball_bytes(std::size_t depth, std::uint64_t threshold) const {
  const ByEffort& bytes = nominal_[depth].bytes;
  return size_factor_ * std::lerp(bytes.fast, bytes.small, tight_share(depth, threshold)) +
         overhead(depth, space_.slices);
}

double Forecast::held_bytes(std::size_t depth, std::uint64_t threshold) const {
  return bytes_held(depth == 0 ? 0 : ball_bytes(depth - 1, threshold), ball_bytes(depth, threshold));
}

double Forecast::seconds(std::size_t depth, std::uint64_t threshold, const Pace& pace) const {
  const BallCost& cost = nominal_[depth];
  const double codec =
      std::lerp(cost.codec_seconds.fast, cost.codec_seconds.small, tight_share(depth, threshold));
  const double bytes = ball_bytes(depth, threshold);
  const double cpu_seconds = pace.kernel_factor * size_factor_ * cost.kernel_seconds +
                             pace.codec_factor * (size_factor_ * codec + bytes * copy_seconds_per_byte);
  const double compute_seconds = cpu_seconds / (busy_share_of_threads * static_cast<double>(pace.threads));
  if (!pace.disk) {
    return pace.serial_seconds + compute_seconds;
  }
  // Refilling runs beside the compute, but the threads wait while files grow.
  const double held_before = depth == 0 ? 0 : held_bytes(depth - 1, threshold);
  const double growth = std::clamp(held_bytes(depth, threshold) - held_before, 0.0, bytes);
  return pace.serial_seconds + growth / pace.disk->growing +
         std::max(compute_seconds, (bytes - growth) / pace.disk->refilling);
}

double Forecast::peak_bytes(std::uint64_t threshold, std::size_t first) const {
  double peak = 0;
  for (std::size_t depth = first; depth < depths_; ++depth) {
    peak = std::max(peak, held_bytes(depth, threshold));
  }
  return peak;
}

double Forecast::total_seconds(std::uint64_t threshold, const Pace& pace, std::size_t first) const {
  double total = 0;
  for (std::size_t depth = first; depth < depths_; ++depth) {
    total += seconds(depth, threshold, pace);
  }
  return total;
}

std::uint64_t Forecast::threshold_for(Compression compression, std::uint64_t room_bytes) const {
  if (const std::optional<std::uint64_t> fixed = fixed_threshold(compression)) {
    return *fixed;
  }
  const double wanted = std::max(threshold_over_least_peak * peak_bytes(always_small),
                                 static_cast<double>(least_automatic_threshold));
  return static_cast<std::uint64_t>(
      std::min(wanted, threshold_share_of_room * static_cast<double>(room_bytes)));
}

double Forecast::stored_places(std::size_t depth) const {
  return space_.stored_share * space_.colour_states[depth % space_.colour_states.size()];
}

double Forecast::overhead(std::size_t depth, std::size_t slices) const {
  const double exceptions = std::min(fills_[depth], 1 - fills_[depth]) * stored_places(depth);
  return overhead_bytes(static_cast<double>(slices), exceptions);
}

double Forecast::tight_share(std::size_t depth, std::uint64_t threshold) const {
  const ByEffort& bytes = nominal_[depth].bytes;
  const double allowed = ball_bytes_within(static_cast<double>(threshold)) / size_factor_;
  if (allowed <= bytes.small) {
    return 1;
  }
  return allowed >= bytes.fast ? 0 : (bytes.fast - allowed) / (bytes.fast - bytes.small);
}

}  // namespace tilecensus
