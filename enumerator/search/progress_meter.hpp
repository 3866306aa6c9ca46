#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "enumerator/cluster/rank_part.hpp"
#include "enumerator/forecast/forecast.hpp"
#include "enumerator/search/search_setup.hpp"
#include "storage/system/stopwatch.hpp"

namespace tilecensus {

/// Keeps a search's times, sizes and estimate up to date in its state, and reports them.
class ProgressMeter {
 public:
  ProgressMeter(const SearchSetup& setup, const RecordStore& store, RankPart& part, SearchState& state);

  /// Books the time and space used since the last call.
  void book();
  /// Books what all ranks spent on the unfinished depth, as it ends, and refits the codings' ratios. All
  /// ranks must call it.
  void pool_costs(const MixReport& own_mix);
  /// Estimates the remaining depths anew. The forecast knows only a search from the goal.
  void refit_estimate(const CodingPolicy& policy);

  /// Reports it too, a few times a second.
  void set_fraction_done(double fraction);
  void report_finished_depth();

 private:
  void report(const std::optional<DepthReport>& finished);
  void update_seconds_left();
  /// Of all ranks.
  [[nodiscard]] StoreUsage disk_usage() const;

  const SearchSetup& setup_;
  const RecordStore& store_;
  RankPart& part_;
  SearchState& state_;
  std::optional<StateSpace> space_;
  /// Estimates, if there is a `space_`.
  double next_depth_seconds_ = 0;
  double later_seconds_ = 0;
  std::vector<Measurement> details_;  ///< of the latest finished depth
  Stopwatch since_booking_;
  Stopwatch since_report_;
  double cpu_at_booking_;
};

}  // namespace tilecensus
