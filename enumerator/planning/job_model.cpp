#include "enumerator/planning/job_model.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "enumerator/forecast/ball_budget.hpp"
#include "enumerator/search/antipodes.hpp"

namespace tilecensus {
namespace {

SearchOptions calibration_options(const SearchSetup& setup, Coding coding) {
  constexpr std::uint64_t least_memory_bytes = std::uint64_t{256} << 20;
  SearchOptions options;
  options.threads = setup.resources.threads;
  options.memory_bytes = std::max(setup.resources.memory_bytes, least_memory_bytes);
  options.kernel = setup.kernel;
  options.compression = traits_of(coding).compression;
  options.stop = setup.options.stop;
  // With a last depth, a search needs no space for the densest slices.
  options.max_depth = setup.options.max_depth.value_or(std::numeric_limits<std::size_t>::max());
  return options;
}

}  // namespace

bool is_long_enough(std::span<const DepthReport> depths, CalibrationLength length) {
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

JobModel::JobModel(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks,
                   const StoredRun* stored, Purpose purpose)
    : purpose_(purpose),
      state_(stored != nullptr ? stored->state : SearchState(puzzle, layout_for(puzzle, options))),
      setup_(puzzle, state_.layout, options),
      budget_(setup_, state_.disk_limit_under(options),
              options.cluster.communicator().placement().ranks_on_host),
      space_(setup_.layout, setup_.schedule),
      load_(Partition(setup_.layout, setup_.schedule, ranks).heaviest_load()) {
  if (options.engine == Engine::plain) {
    throw InputError("only a search by the block engine can be planned, not one by the plain engine");
  }
  state_.take_on(options);
}

CodingPolicy JobModel::policy() const {
  return budget_.policy(state_.compression, {.bytes = budget_.held_bytes()}, load_);
}

const SearchState& JobModel::calibrate(Coding coding, CalibrationLength length) {
  std::unique_ptr<BlockSearch>& search = calibrations_[coding];
  if (!search) {
    search = std::make_unique<BlockSearch>(state_.puzzle, calibration_options(setup_, coding),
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

Forecast JobModel::forecast(CalibrationLength length, bool measures_fast) {
  // A stored run tells only its packed sizes. Those of small blocks or thin balls say little about the coded.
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
  forecast.keep_balls_from(first_kept_ball(forecast));
  return forecast;
}

std::size_t JobModel::first_kept_ball(const Forecast& forecast) const {
  const std::size_t last = forecast.depths() - 1;
  std::size_t depth = 0;
  for (double states = 1;
       depth < last && !end_is_near(state_.puzzle, static_cast<std::uint64_t>(states), space_.states);) {
    states += forecast.states(++depth);
  }
  return purpose_ == Purpose::listing ? std::min(depth, last - std::min(last, setup_.schedule.period()))
                                      : depth;
}

DiskVerdict JobModel::available_space() const {
  const std::uint64_t free_bytes = budget_.held_bytes() + budget_.usable_bytes();
  return {.free_bytes = free_bytes,
          .available_bytes = std::min(free_bytes, budget_.limit_bytes()),
          .reserve_bytes = budget_.reserved_bytes(),
          .is_bounded = std::min(free_bytes, budget_.limit_bytes()) < unlimited_bytes / 2};
}

DiskVerdict JobModel::judge_disk(const Forecast& forecast) const {
  // A store that fits one file frees its space in coarse steps, and gains little from a vote.
  const auto tiny_store_bytes = static_cast<double>(setup_.settings.disk.least_commit_bytes);
  const CodingPolicy tightest = only(policy().codings.back());
  DiskVerdict verdict = available_space();
  // A resume starts from what is stored, however loosely that is coded, and must write before it can free.
  const auto held = static_cast<double>(budget_.held_bytes());
  double most_bytes = held + std::min(held, slack_bytes(held) / 3);
  double stored_ball = state_.depths.empty() ? 0 : static_cast<double>(state_.depths.back().ball_bytes);
  double peak_bytes = held;
  for (std::size_t depth = state_.next_depth(); !state_.complete && depth < forecast.depths(); ++depth) {
    const double bytes = load_.held * forecast.held_bytes(depth, tightest);
    peak_bytes = std::max(peak_bytes, bytes);
    most_bytes =
        std::max({most_bytes, (1 + forecast.margin(depth)) * bytes, bytes + std::min(bytes, tiny_store_bytes),
                  load_.held * forecast.held_bytes(depth, tightest, std::exchange(stored_ball, 0))});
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

}  // namespace tilecensus
