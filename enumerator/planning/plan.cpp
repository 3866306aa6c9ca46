#include "tilecensus/plan.hpp"

#include <algorithm>
#include <cmath>

#include "enumerator/planning/disk_probe.hpp"
#include "enumerator/planning/job_model.hpp"
#include "enumerator/puzzle/component.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

std::uint64_t whole(double estimate) {
  return static_cast<std::uint64_t>(std::llround(estimate));
}

std::uint64_t memory_use(const JobModel& job, const Forecast& forecast) {
  // The decoded slices that are in use at once, as a share of the `fast` ball.
  constexpr double cached_share = 0.13;
  const MemoryBudget& budget = job.setup().budget;
  const double ball = forecast.peak_bytes(only(Coding::fast));
  const double slice = ball / static_cast<double>(job.space().slices);
  const std::uint64_t records = budget.all_threads() * std::min(budget.record_bytes, whole(2 * slice));
  const std::uint64_t messages = job.load().sent > 0 ? records : 0;
  const double stored =
      job.setup().resources.medium == Medium::memory ? forecast.peak_bytes(job.policy()) : 0;
  // A rank's messages take their room from the cache.
  const std::uint64_t cache_room = budget.cache_bytes - std::min(messages, budget.cache_bytes);
  const std::uint64_t slices_in_use =
      job.setup().schedule.period() * forecast.slices_in_use(forecast.depths() - 1);
  const std::uint64_t bookkeeping =
      std::min(budget.bookkeeping_bytes, slices_in_use * bookkeeping_bytes_per_slice);
  return budget.fixed_bytes + bookkeeping + records + messages +
         std::min(cache_room, whole(cached_share * ball * job.load().held)) + whole(stored * job.load().held);
}

std::vector<PlannedDepth> planned_depths(JobModel& job, const Forecast& forecast, const Pace& pace) {
  const std::span<const DepthReport> known = job.known_depths(CalibrationLength::full);
  const CodingPolicy policy = job.policy();
  std::vector<PlannedDepth> depths;
  for (std::size_t depth = 0; depth < forecast.depths(); ++depth) {
    const bool counted = depth < known.size();
    depths.push_back({.states = counted ? known[depth].states : whole(forecast.states(depth)),
                      .counted = counted,
                      .fast_bytes = whole(forecast.ball_bytes(depth, only(Coding::fast))),
                      .small_bytes = whole(forecast.ball_bytes(depth, only(Coding::small))),
                      .smallest_bytes = whole(forecast.ball_bytes(depth, only(Coding::voted))),
                      .seconds = job.load().made * forecast.seconds(depth, policy, pace)});
  }
  while (depths.size() > 1 && depths.back().states == 0) {
    depths.pop_back();
  }
  return depths;
}

}  // namespace

Plan make_plan(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks) {
  JobModel job(puzzle, options, std::max<std::size_t>(ranks, 1));
  const bool on_disk = job.setup().resources.medium == Medium::disk;
  const Forecast forecast = job.forecast(CalibrationLength::full);
  const CodingPolicy policy = job.policy();
  const RankLoad& load = job.load();

  Plan plan;
  plan.states = job.space().states;
  plan.threads = job.setup().budget.threads;
  plan.first_depth = job.next_depth();
  plan.memory_bytes = memory_use(job, forecast);

  Calibration& calibration = job.calibration();
  Pace pace = forecast.pace_of(calibration.depths(CalibrationLength::full),
                               std::min(plan.threads, calibration.threads()));
  if (on_disk) {
    plan.verdict = job.judge_disk(forecast);
    pace.disk = probe_disks(options.work_dirs);
    plan.growing_rate = pace.disk.value_or(DiskRates()).growing;
    plan.refilling_rate = pace.disk.value_or(DiskRates()).refilling;
  }
  plan.depths = planned_depths(job, forecast, pace);

  const std::size_t first = job.is_complete() ? forecast.depths() : job.next_depth();
  const auto cost_under = [&](const CodingPolicy& rule) {
    return PlannedCost{.peak_disk_bytes = on_disk ? whole(load.held * forecast.peak_bytes(rule, first)) : 0,
                       .seconds = load.made * forecast.total_seconds(rule, pace, first)};
  };
  plan.chosen = cost_under(policy);
  plan.fast = cost_under(only(Coding::fast));
  plan.small = cost_under(only(Coding::small));
  plan.smallest = cost_under(only(Coding::voted));
  for (std::size_t depth = first; depth < forecast.depths(); ++depth) {
    plan.sent_bytes += whole(load.sent * forecast.ball_bytes(depth, policy));
  }
  return plan;
}

std::optional<DiskVerdict> expected_disk_shortage(const Puzzle& puzzle, const SearchOptions& options,
                                                  const std::optional<RunStatus>& status, Purpose purpose) {
  if (purpose != Purpose::run) {
    return std::nullopt;
  }
  constexpr std::uint64_t states_per_byte = 4;
  constexpr std::uint64_t most_error_of_a_glance = 4;
  const std::uint64_t ample_bytes = Component(puzzle).size() / states_per_byte;
  if (options.work_dirs.empty() || ample_bytes <= std::min(free_bytes_of(options.work_dirs),
                                                           options.disk_limit_bytes.value_or(ample_bytes))) {
    return std::nullopt;
  }
  JobModel job(puzzle, options, options.cluster.size(), status ? status->stored : nullptr);
  if (job.is_complete()) {
    return std::nullopt;
  }
  // A stop request cuts the calibration short. Its depths still tell something if they make a glance.
  const auto judge = [&](CalibrationLength length) -> std::optional<DiskVerdict> {
    const bool is_telling =
        is_long_enough(job.known_depths(length), CalibrationLength::glance) || !options.stop.stop_requested();
    return is_telling ? std::optional(job.judge_disk(job.forecast(length))) : std::nullopt;
  };
  const std::optional<DiskVerdict> rough = judge(CalibrationLength::glance);
  if (!rough || rough->needed_bytes <= rough->available_bytes / most_error_of_a_glance) {
    return std::nullopt;
  }
  const DiskVerdict verdict = judge(CalibrationLength::full).value_or(*rough);
  return verdict.fits() ? std::nullopt : std::optional(verdict);
}

bool suits_memory(const Puzzle& puzzle, const SearchOptions& options) {
  constexpr std::size_t most_cells_always_short = 12;
  constexpr std::uint64_t most_states_always_short = 1 << 20;
  // At the nominal pace, so that the answer does not change with the machine's load.
  constexpr double most_cpu_seconds = 15;
  if (options.engine == Engine::plain || !is_searchable(puzzle) ||
      puzzle.cells() <= most_cells_always_short || Component(puzzle).size() <= most_states_always_short) {
    return true;
  }
  SearchOptions in_memory = options;
  in_memory.work_dirs.clear();
  try {
    JobModel job(puzzle, in_memory, 1);
    CodingPolicy policy = job.policy();
    // Moving to disk is quicker than a costly coding that was not asked for.
    policy.codings =
        codings_for(options.compression, Medium::memory, is_costly(traits_of(options.compression).coding));
    const Forecast forecast = job.forecast(CalibrationLength::glance);
    return forecast.total_seconds(policy, Pace()) <= most_cpu_seconds &&
           forecast.peak_bytes(policy) <= static_cast<double>(job.setup().resources.store_bytes);
  } catch (const InputError&) {
    return false;  // The budget is too small for a search in memory, or a search on disk fails as well.
  }
}

bool Fallback::starts_in_memory() const {
  return !std::filesystem::is_directory(folder) && suits_memory();
}

void search_with_fallback(const Fallback& fallback, SearchOptions& options,
                          const std::function<void()>& search) {
  if (!options.work_dirs.empty() || options.engine == Engine::plain) {
    search();
    return;
  }
  const bool tries_memory = options.cluster.all(fallback.starts_in_memory());
  if (tries_memory) {
    try {
      search();
      return;
    } catch (const OutOfMemoryError&) {
      if (options.cluster.size() > 1) {
        throw;  // The other ranks learn of it only as this one leaves.
      }
    }
  }
  if (fallback.on_use) {
    fallback.on_use(tries_memory);
  }
  options.work_dirs = {fallback.folder};
  search();
}

}  // namespace tilecensus
