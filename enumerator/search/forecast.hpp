// The bytes and the time of each depth of a search, foretold from its finished depths. All are estimates.
//
// A `threshold` is that of EffortRule, and so stands for a way of compressing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/search/cost_model.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

inline constexpr std::uint64_t always_small = 0;
inline constexpr std::uint64_t always_fast = std::numeric_limits<std::uint64_t>::max();
/// Automatic compression saves no bytes below this, unless the disk is that short.
inline constexpr std::uint64_t least_automatic_threshold = std::uint64_t{64} << 20;

/// Nothing for automatic compression.
std::optional<std::uint64_t> fixed_threshold(Compression compression);

/// Bytes written and synced in a second.
struct DiskRates {
  double growing = 0;    ///< into new space
  double refilling = 0;  ///< over old bytes, as the store does with dead files
};

/// How a machine compares with the nominal one.
struct Pace {
  double kernel_factor = 1;
  double codec_factor = 1;
  double serial_seconds = 0;  ///< for each depth
  std::size_t threads = 1;
  /// Nothing if the disk sets no bound.
  std::optional<DiskRates> disk = std::nullopt;
};

class Forecast {
 public:
  /// The known depths were coded under `threshold`.
  Forecast(StateSpace space, std::span<const DepthReport> known, std::uint64_t threshold,
           std::optional<std::size_t> max_depth);

  /// Fits the sizes again, to the known depths that were coded in one way throughout.
  void fit_sizes(std::span<const DepthReport> known, std::uint64_t threshold);
  /// The pace of depths that were coded `small`.
  [[nodiscard]] Pace pace_of(std::span<const DepthReport> known, std::size_t threads) const;

  /// One more than the last depth.
  [[nodiscard]] std::size_t depths() const { return depths_; }
  [[nodiscard]] double states(std::size_t depth) const;
  [[nodiscard]] double ball_bytes(std::size_t depth, std::uint64_t threshold) const;
  /// The most that the store holds during one depth.
  [[nodiscard]] double held_bytes(std::size_t depth, std::uint64_t threshold) const;
  [[nodiscard]] double seconds(std::size_t depth, std::uint64_t threshold, const Pace& pace) const;

  /// These two cover the depths from `first` on.
  [[nodiscard]] double peak_bytes(std::uint64_t threshold, std::size_t first = 0) const;
  [[nodiscard]] double total_seconds(std::uint64_t threshold, const Pace& pace, std::size_t first = 0) const;

  /// Automatic compression spends a little more disk than the least possible, if there is room.
  [[nodiscard]] std::uint64_t threshold_for(Compression compression, std::uint64_t room_bytes) const;

 private:
  [[nodiscard]] double stored_places(std::size_t depth) const;
  [[nodiscard]] double overhead(std::size_t depth, std::size_t slices) const;
  /// The share of a ball that is coded `small`.
  [[nodiscard]] double tight_share(std::size_t depth, std::uint64_t threshold) const;

  StateSpace space_;
  std::vector<double> fills_;
  std::size_t depths_;
  std::vector<BallCost> nominal_;
  double size_factor_ = 1;
};

}  // namespace tilecensus
