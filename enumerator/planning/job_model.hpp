// A search as far as it is known before it starts.
//
// Its first depths are run in memory, to give a forecast something to fit. The length of that *calibration*
// is an amount of work and not a time, so that the same sizes are foretold on every call.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "enumerator/search/block_search.hpp"
#include "enumerator/status/stored_run.hpp"
#include "tilecensus/plan.hpp"

namespace tilecensus {

enum class CalibrationLength {
  brief,  ///< just enough states to fit the growth law
  full,   ///< a few seconds of work
};

/// Whether these first depths of a search are as much as that.
bool is_long_enough(std::span<const DepthReport> depths, CalibrationLength length);

class JobModel {
 public:
  /// `stored` is what the work folders hold, if anything. Throws InputError for options that cannot work.
  JobModel(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks = 1,
           const StoredRun* stored = nullptr, Purpose purpose = Purpose::run);

  /// The search so far, as the options would change it.
  [[nodiscard]] const SearchState& state() const { return state_; }
  [[nodiscard]] const SearchSetup& setup() const { return setup_; }
  [[nodiscard]] const StateSpace& space() const { return space_; }
  [[nodiscard]] const RankLoad& load() const { return load_; }
  [[nodiscard]] CodingPolicy policy() const;

  /// Searches on under `fast` or `small` as far as needed, or until a stop is requested.
  const SearchState& calibrate(Coding coding, CalibrationLength length);
  /// The sizes under `fast` are measured only if the job can use nothing smaller, or if that is asked for.
  Forecast forecast(CalibrationLength length, bool measures_fast = false);

  /// For a job that needs no space.
  [[nodiscard]] DiskVerdict available_space() const;
  [[nodiscard]] DiskVerdict judge_disk(const Forecast& forecast) const;

 private:
  [[nodiscard]] std::size_t first_kept_ball(const Forecast& forecast) const;

  Purpose purpose_;
  SearchState state_;
  SearchSetup setup_;
  StoreBudget budget_;
  StateSpace space_;
  RankLoad load_;
  ByCoding<std::unique_ptr<BlockSearch>> calibrations_;
};

}  // namespace tilecensus
