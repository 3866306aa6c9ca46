#include "tools/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "enumerator/search/ball_budget.hpp"
#include "enumerator/search/budget.hpp"
#include "enumerator/search/outlook.hpp"
#include "enumerator/search/partition.hpp"
#include "enumerator/search/runs.hpp"
#include "enumerator/search/trial.hpp"
#include "tilecensus/errors.hpp"
#include "tools/disk_room.hpp"
#include "tools/work_folder.hpp"

namespace tilecensus::tools {
namespace {

/// The decoded slices that are in use at once, as a share of the `fast` ball.
constexpr double cached_share = 0.13;

std::uint64_t whole(double estimate) {
  return static_cast<std::uint64_t>(std::llround(estimate));
}

std::uint64_t memory_use(const Trial& trial, const Budget& budget, const RankLoad& load,
                         double records_in_memory) {
  const double ball = trial.forecast.peak_bytes(only(Coding::fast));
  const double slice = ball / static_cast<double>(trial.space.slices);
  const std::uint64_t records = budget.all_threads() * std::min(budget.record_bytes, whole(2 * slice));
  const std::uint64_t messages = load.sent > 0 ? records : 0;
  return budget.fixed_bytes + records + messages +
         std::min(budget.cache_bytes, whole(cached_share * ball * load.held)) +
         whole(records_in_memory * load.held);
}

std::vector<PlannedDepth> planned_depths(const Trial& trial, const CodingPolicy& policy, const Pace& pace,
                                         const RankLoad& load) {
  const Forecast& forecast = trial.forecast;
  std::vector<PlannedDepth> depths;
  for (std::size_t depth = 0; depth < forecast.depths(); ++depth) {
    const bool counted = depth < trial.depths.size();
    depths.push_back({.states = counted ? trial.depths[depth].states : whole(forecast.states(depth)),
                      .counted = counted,
                      .fast_bytes = whole(forecast.ball_bytes(depth, only(Coding::fast))),
                      .small_bytes = whole(forecast.ball_bytes(depth, only(Coding::small))),
                      .smallest_bytes = whole(forecast.ball_bytes(depth, only(Coding::voted))),
                      .seconds = load.made * forecast.seconds(depth, policy, pace)});
  }
  while (depths.size() > 1 && depths.back().states == 0) {
    depths.pop_back();
  }
  return depths;
}

}  // namespace

Plan make_plan(const Puzzle& puzzle, SearchOptions options, std::size_t ranks) {
  if (options.engine == Engine::plain) {
    throw InputError("plan estimates only the block engine: leave out --engine plain");
  }
  if (options.work_dirs.empty() && !starts_in_memory(puzzle, options)) {
    options.work_dirs = {default_work_folder(puzzle)};
  }
  const bool on_disk = !options.work_dirs.empty();
  const DiskRoom room = on_disk ? disk_room(puzzle, options) : DiskRoom();
  if (room.foreign) {
    throw InputError(fmt::format("'{}' holds a run of another puzzle: use another folder",
                                 options.work_dirs.front().string()));
  }

  const Trial trial = run_trial(puzzle, options, TrialLength::full);
  const Forecast& forecast = trial.forecast;
  const Layout layout(puzzle, trial.layout);
  const Schedule schedule(layout);
  const Budget budget = divide_budget(layout, schedule, options);
  const RankLoad load = Partition(layout, schedule, ranks).heaviest_load();
  Pace pace = forecast.pace_of(trial.depths, std::min(budget.threads, trial.threads));
  if (on_disk) {
    pace.disk = probe_disks(options);
  }
  const std::uint64_t store_bytes =
      on_disk ? sure_room_bytes(options, *posix_file_system(), room.held_bytes) : memory_store_bytes(options);
  const CodingPolicy policy{
      .codings = codings_for(options.compression, !on_disk, budget.can_vote),
      .live_room = live_room_bytes(static_cast<double>(store_bytes), !on_disk) / load.held};
  const std::size_t first = room.complete ? forecast.depths() : room.next_depth;
  const auto cost_under = [&](const CodingPolicy& rule) {
    return PlannedCost{.peak_disk_bytes = on_disk ? whole(load.held * forecast.peak_bytes(rule, first)) : 0,
                       .seconds = load.made * forecast.total_seconds(rule, pace, first)};
  };

  Plan plan{.puzzle = puzzle,
            .states = trial.space.states,
            .threads = budget.threads,
            .kernel = kernel_name(options.kernel),
            .work_dirs = options.work_dirs,
            .first_depth = room.next_depth,
            .depths = planned_depths(trial, policy, pace, load),
            .chosen = cost_under(policy),
            .fast = cost_under(only(Coding::fast)),
            .small = cost_under(only(Coding::small)),
            .smallest = cost_under(only(Coding::voted)),
            .memory_bytes = memory_use(trial, budget, load, on_disk ? 0 : forecast.peak_bytes(policy)),
            .ranks = ranks,
            .disk_rates = pace.disk};
  for (std::size_t depth = first; depth < forecast.depths(); ++depth) {
    plan.sent_bytes += whole(load.sent * forecast.ball_bytes(depth, policy));
  }
  if (on_disk) {
    plan.verdict = judge_disk(puzzle, trial, options, room, ranks);
  }
  return plan;
}

}  // namespace tilecensus::tools
