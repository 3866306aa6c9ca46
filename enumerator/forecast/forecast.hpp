// The bytes and the time of each depth of a search, foretold from its finished depths. All are estimates.
//
// A forecast scales the nominal cost of each ball by what the finished depths of the same puzzle cost on the
// same machine. forecast.cpp makes that fit, and forecast_passes.cpp tells from it what passes take.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/forecast/ball_cost.hpp"
#include "enumerator/forecast/coding_mix.hpp"
#include "enumerator/forecast/state_space.hpp"
#include "enumerator/layout/pass_order.hpp"
#include "tilecensus/census.hpp"

namespace tilecensus {

/// Which balls are stored, and how: each gets the quickest mix of the codings that keeps it within the
/// capacity.
struct CodingPolicy {
  std::vector<Coding> codings = {Coding::small};  ///< from the quickest to the smallest
  /// For the live records of all ranks, counted once.
  double live_capacity = std::numeric_limits<double>::infinity();
  std::size_t longest_pass = 1;
  bool forces_longest_pass = false;
  double cache_bytes = 0;

  /// The budget of a ball that replaces its like.
  [[nodiscard]] double ball_budget(Overlap overlap) const {
    // For the tasks under way, the swing of the balance, and the error of the overlap.
    constexpr double margin_fraction = 0.01;
    return (1 - margin_fraction) * live_capacity / (1 + overlap.lingering_fraction);
  }
};

/// What the disk store holds beyond its live records.
double slack_bytes(double live_bytes);

inline CodingPolicy only(Coding coding) {
  return {.codings = {coding}};
}

/// Bytes written and synced in a second.
struct DiskRates {
  double growing = 0;    ///< into new space
  double refilling = 0;  ///< over old bytes, as the store does with dead files
};

/// How a machine compares with the nominal one.
struct MachineSpeed {
  double kernel_factor = 1;
  double codec_factor = 1;
  double serial_seconds = 0;  ///< for each depth
  std::size_t threads = 1;
  /// Nothing if the disk sets no bound.
  std::optional<DiskRates> disk = std::nullopt;
};

class Forecast {
 public:
  /// The sizes are fitted to the packed bytes of the known depths, which no coding changes.
  Forecast(StateSpace space, std::span<const DepthReport> known, std::optional<std::size_t> max_depth);

  /// Fits the sizes under one coding, and under all smaller ones, to depths that were coded in that way.
  void fit_sizes(std::span<const DepthReport> measured, Coding coding);
  /// From this depth on, a ball stays until two more than a period are held.
  void keep_balls_from(std::size_t depth) { kept_from_ = depth; }

  /// The pace of depths that were coded `small`.
  [[nodiscard]] MachineSpeed pace_of(std::span<const DepthReport> measured, std::size_t threads) const;
  /// How many times longer the latest of the known depths took than the model says.
  [[nodiscard]] double slowness(const CodingPolicy& policy, const MachineSpeed& pace) const;

  [[nodiscard]] std::span<const DepthReport> known() const { return known_; }
  /// Whether the sizes were fitted to a ball that is nearly as large as any.
  [[nodiscard]] bool is_fitted_near_peak() const;
  /// One more than the last depth.
  [[nodiscard]] std::size_t depths() const { return depths_; }
  [[nodiscard]] double states(std::size_t depth) const;
  /// The slices of a ball that are not empty.
  [[nodiscard]] std::size_t slices_in_use(std::size_t depth) const;
  /// As the last of a pass.
  [[nodiscard]] double ball_bytes(Pass pass, const CodingPolicy& policy) const;
  /// The most that it may take, beside what else the pass holds.
  [[nodiscard]] double ball_budget(Pass pass, const CodingPolicy& policy) const;
  /// The memory with which a pass would spill nothing, and decode nothing twice.
  [[nodiscard]] double cached_bytes(Pass pass) const;
  /// The most that the store holds during a pass. Its input takes at least `least_input_bytes`.
  [[nodiscard]] double held_bytes(Pass pass, const CodingPolicy& policy, double least_input_bytes = 0) const;
  /// The fraction by which that may be too low.
  [[nodiscard]] double margin(std::size_t depth) const;
  [[nodiscard]] double seconds(Pass pass, const CodingPolicy& policy, const MachineSpeed& pace) const;

  /// The quickest way to divide the depths from `first` on.
  [[nodiscard]] std::vector<Pass> passes(const CodingPolicy& policy, std::size_t first = 0) const;
  /// These two are for those passes.
  [[nodiscard]] double peak_bytes(const CodingPolicy& policy, std::size_t first = 0) const;
  [[nodiscard]] double total_seconds(const CodingPolicy& policy, const MachineSpeed& pace,
                                     std::size_t first = 0) const;

 private:
  [[nodiscard]] double stored_places(std::size_t depth) const;
  [[nodiscard]] double overhead(std::size_t depth, std::size_t slices, Coding coding) const;
  /// With the fitted sizes, and the slices' overhead.
  [[nodiscard]] BallCost cost_of(std::size_t depth) const;
  /// The part of the cache that a pass would like and lacks.
  [[nodiscard]] double cache_shortage(Pass pass, const CodingPolicy& policy) const;
  /// The most that the spilled slices take at once.
  [[nodiscard]] double spilled_bytes(Pass pass, const CodingPolicy& policy) const;
  /// Whether a pass is safe, even if the forecast is somewhat low.
  [[nodiscard]] bool allows(Pass pass, const CodingPolicy& policy) const;

  StateSpace space_;
  std::vector<DepthReport> known_;
  std::vector<double> fills_;
  std::size_t depths_;
  std::vector<BallCost> nominal_;
  std::vector<BallCost> costs_;  ///< by depth, what cost_of() gives
  std::optional<std::size_t> kept_from_;
  ByCoding<double> size_factors_;
  double work_factor_ = 1;    ///< the size factor of the latest fit, which scales the times too
  double fitted_probit_ = 0;  ///< of the last ball in that fit
};

}  // namespace tilecensus
