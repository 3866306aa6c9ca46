// A search as far as it is known before it starts.
//
// Its first depths are run in memory, to give a forecast something to fit. The length of that *calibration*
// is an amount of work and not a time, so that the same sizes are foretold on every call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <utility>

#include "enumerator/search/block_search.hpp"
#include "tilecensus/plan.hpp"

namespace tilecensus {

enum class CalibrationLength {
  brief,  ///< just enough states to fit the growth law
  full,   ///< a few seconds of work
};

/// Whether these first depths of a search are as much as that.
inline bool is_long_enough(std::span<const DepthReport> depths, CalibrationLength length) {
  constexpr std::uint64_t brief_states = 200'000;
  // Work is counted in packed bytes. A task and a depth count as so many more.
  constexpr std::uint64_t most_brief_work = 100'000'000;
  constexpr std::uint64_t full_work = 300'000'000;
  constexpr std::uint64_t work_of_a_task = 2'000;
  constexpr std::uint64_t work_of_a_depth = 200'000;
  std::uint64_t states = 0;
  std::uint64_t work = 0;
  for (const DepthReport& depth : depths) {
    states += depth.states;
    work += depth.packed_bytes + depth.tasks * work_of_a_task + work_of_a_depth;
  }
  if (length == CalibrationLength::brief) {
    return states >= brief_states || work >= most_brief_work;
  }
  return work >= full_work;
}

class JobModel {
 public:
  /// `stored` is what the work folders hold, if anything. Throws InputError for options that cannot work.
  JobModel(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks = 1,
           const SearchState* stored = nullptr, Purpose purpose = Purpose::run)
      : purpose_(purpose),
        state_(stored != nullptr ? *stored : SearchState(puzzle, layout_for(puzzle, options))),
        setup_(puzzle, state_.layout, options,
               {.stores_every_ball = ranks > 1 || purpose != Purpose::run,
                .begun_pass_length = begun_pass_length()}),
        budget_(setup_, disk_limit_for(state_, options),
                options.cluster.communicator().placement().ranks_on_host),
        space_(setup_.layout, setup_.schedule, setup_.budget.longest_pass),
        load_(Partition(setup_.layout, setup_.schedule, ranks).heaviest_load()) {
    if (options.engine == Engine::plain) {
      throw InputError("a search with --engine plain cannot be planned");
    }
    apply_options(options, state_);
  }

  /// The search so far, as the options would change it.
  [[nodiscard]] const SearchState& state() const { return state_; }
  [[nodiscard]] const SearchSetup& setup() const { return setup_; }
  [[nodiscard]] const StateSpace& space() const { return space_; }
  [[nodiscard]] const RankLoad& load() const { return load_; }
  [[nodiscard]] CodingPolicy policy() const {
    return budget_.policy(state_.compression, {.bytes = budget_.held_bytes()}, load_);
  }

  /// Searches on under `fast` or `small` as far as needed, or until a stop is requested.
  const SearchState& calibrate(Coding coding, CalibrationLength length) {
    std::unique_ptr<BlockSearch>& search = calibrations_[coding];
    if (!search) {
      search = std::make_unique<BlockSearch>(state_.puzzle, calibration_options(coding),
                                             SearchSettings{.layout = state_.layout});
    }
    const SearchState& state = search->state();
    try {
      while (!is_long_enough(state.depths, length) && !state.last_layer_is_empty() &&
             state.next_depth() <= state.max_depth && search->step()) {
      }
    } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): the depths so far will do
    }
    return state;
  }

  /// The sizes under `fast` are measured only if the job can use nothing smaller, or if that is asked for.
  Forecast forecast(CalibrationLength length, bool measures_fast = false) {
    // A stored run tells only its packed sizes. Those of small blocks or thin balls say little about the
    // coded.
    constexpr std::size_t most_cells_with_small_blocks = 12;
    Forecast forecast(space_, state_.depths, setup_.options.max_depth);
    if (!forecast.is_fitted_near_peak() || state_.puzzle.cells() <= most_cells_with_small_blocks ||
        space_.blocks_per_state > 0) {
      const bool is_fast = policy().codings.back() == Coding::fast;
      for (const Coding coding : {Coding::fast, Coding::small}) {
        if (!measures_fast && is_fast != (coding == Coding::fast)) {
          continue;
        }
        const std::vector<DepthReport>& depths = calibrate(coding, length).depths;
        if (depths.size() > forecast.known().size()) {
          forecast = Forecast(space_, depths, setup_.options.max_depth);
        }
        if (!setup_.options.stop.stop_requested() || depths.size() == forecast.known().size()) {
          forecast.fit_sizes(depths, coding);
        }
      }
    }
    foresee_kept_balls(forecast, setup_, purpose_ == Purpose::listing);
    return forecast;
  }

  /// For a job that needs no space.
  [[nodiscard]] DiskVerdict available_space() const {
    const std::uint64_t free_bytes = budget_.held_bytes() + budget_.usable_bytes();
    return {.free_bytes = free_bytes,
            .available_bytes = std::min(free_bytes, budget_.limit_bytes()),
            .reserve_bytes = budget_.reserved_bytes(),
            .is_bounded = std::min(free_bytes, budget_.limit_bytes()) < unlimited_bytes / 2};
  }

  [[nodiscard]] DiskVerdict judge_disk(const Forecast& forecast) const {
    // A store that fits one file frees its space in coarse steps, and gains little from a vote.
    const auto tiny_store_bytes = static_cast<double>(setup_.settings.disk.least_commit_bytes);
    CodingPolicy tightest = only(policy().codings.back());
    tightest.cache_bytes = policy().cache_bytes;
    DiskVerdict verdict = available_space();
    // A resume starts from what is stored, however loosely that is coded, and must write before it can free.
    const auto held = static_cast<double>(budget_.held_bytes());
    double most_bytes = held + std::min(held, slack_bytes(held) / 3);
    double stored_ball = state_.depths.empty() ? 0 : static_cast<double>(state_.depths.back().ball_bytes);
    double peak_bytes = held;
    // A pass that has begun must be ended. After it, passes of one depth need the least.
    Pass pass{state_.next_depth(),
              std::min(state_.next_depth() + begun_pass_length(), forecast.depths()) - 1};
    for (; !state_.complete && pass.first < forecast.depths(); pass = {pass.last + 1}) {
      const std::size_t depth = pass.last;
      const double bytes = load_.held * forecast.held_bytes(pass, tightest);
      peak_bytes = std::max(peak_bytes, bytes);
      most_bytes = std::max(
          {most_bytes, (1 + forecast.margin(depth)) * bytes, bytes + std::min(bytes, tiny_store_bytes),
           load_.held * forecast.held_bytes(pass, tightest, std::exchange(stored_ball, 0))});
      verdict.needed_bytes = static_cast<std::uint64_t>(peak_bytes);
      verdict.margin_bytes = static_cast<std::uint64_t>(most_bytes - peak_bytes);
      if (verdict.fits()) {
        verdict.deepest_fit = depth;
      }
    }
    if (verdict.fits() || purpose_ != Purpose::run) {
      verdict.deepest_fit.reset();
    }
    return verdict;
  }

 private:
  [[nodiscard]] std::size_t begun_pass_length() const {
    return state_.fraction_done > 0 ? std::clamp<std::size_t>(state_.pass_length, 1, max_pass_length) : 1;
  }

  [[nodiscard]] SearchOptions calibration_options(Coding coding) const {
    constexpr std::uint64_t least_memory_bytes = std::uint64_t{256} << 20;
    SearchOptions options;
    options.threads = setup_.resources.threads;
    options.memory_bytes = std::max(setup_.resources.memory_bytes, least_memory_bytes);
    options.kernel = setup_.kernel;
    options.compression = traits_of(coding).compression;
    options.pass_length = 1;
    options.stop = setup_.options.stop;
    // With a last depth, a search needs no space for the densest slices.
    options.max_depth = setup_.options.max_depth.value_or(std::numeric_limits<std::size_t>::max());
    return options;
  }

  Purpose purpose_;
  SearchState state_;
  SearchSetup setup_;
  StoreBudget budget_;
  StateSpace space_;
  RankLoad load_;
  ByCoding<std::unique_ptr<BlockSearch>> calibrations_;
};

}  // namespace tilecensus
