#include "tilecensus/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "enumerator/planning/job_model.hpp"
#include "enumerator/puzzle/component.hpp"
#include "enumerator/status/stored_run.hpp"
#include "storage/system/disks.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

std::uint64_t whole(double estimate) {
  return static_cast<std::uint64_t>(std::llround(estimate));
}

DiskRates probe_one_disk(FileSystem& file_system, const std::filesystem::path& folder) {
  constexpr std::size_t chunk_bytes = std::size_t{4} << 20;
  constexpr std::uint64_t piece_bytes = std::uint64_t{32} << 20;
  constexpr std::uint64_t most_rounds = 8;
  constexpr double probe_seconds = 0.5;
  // Noise, since a file system may compress.
  std::vector<std::uint8_t> chunk(chunk_bytes);
  std::ranges::generate(chunk, [random = std::minstd_rand(std::random_device()())]() mutable {
    return static_cast<std::uint8_t>(random());
  });

  const std::filesystem::path name = folder / fmt::format(".tilecensus-probe-{:08x}", std::random_device()());
  const std::unique_ptr<File> file = file_system.create(name);
  file_system.remove(name);
  // Each round writes and syncs one piece, `stride` bytes after the one before.
  const auto rate_of = [&](std::uint64_t stride) {
    const Stopwatch watch;
    std::uint64_t rounds = 0;
    do {
      for (std::uint64_t offset = 0; offset < piece_bytes; offset += chunk_bytes) {
        file->write(rounds * stride + offset, {}, chunk);
        file->start_sync();
      }
      file->sync();
    } while (++rounds < most_rounds && watch.seconds() < probe_seconds);
    return static_cast<double>(rounds * piece_bytes) / watch.seconds();
  };
  return {.growing = rate_of(piece_bytes), .refilling = rate_of(0)};
}

/// How fast the folders' disks write and sync together, by a short probe that leaves nothing behind. Nothing
/// if one of them cannot be written, or is nearly full.
std::optional<DiskRates> probe_disks(std::span<const std::filesystem::path> folders) {
  // Below this much free space, the probe itself could get in a run's way.
  constexpr std::uint64_t least_free_bytes = std::uint64_t{1} << 30;
  const std::shared_ptr<FileSystem> file_system = posix_file_system();
  DiskRates total;
  try {
    for (const std::filesystem::path& folder : one_folder_per_disk(folders)) {
      if (file_system->free_bytes(folder) < least_free_bytes) {
        return std::nullopt;
      }
      const DiskRates rates = probe_one_disk(*file_system, folder);
      total = {.growing = total.growing + rates.growing, .refilling = total.refilling + rates.refilling};
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return total;
}

/// What the work folders hold, if anything. Throws InputError if it is another search.
std::shared_ptr<const SearchState> stored_search(const Puzzle& puzzle, const SearchOptions& options,
                                                 std::string_view purpose,
                                                 std::optional<RunStatus> status = {}) {
  if (!(status && status->stored) && !options.work_dirs.empty()) {
    status = read_stored_run(options.work_dirs.front());
  }
  if (!status) {
    return nullptr;
  }
  require_same_search(*status->stored, SearchState(puzzle, {}, purpose), options.work_dirs.front());
  return status->stored;
}

/// Whether an estimate from a brief calibration could be so wrong that the job does not fit.
bool is_close(const DiskVerdict& verdict) {
  constexpr std::uint64_t most_error_of_a_brief_calibration = 4;
  return verdict.needed_bytes > verdict.available_bytes / most_error_of_a_brief_calibration;
}

/// A calibration holds two balls and a cache.
std::uint64_t memory_use(const JobModel& job, const SearchState& calibration) {
  std::uint64_t ball_bytes = 0;
  for (const DepthReport& depth : calibration.depths) {
    ball_bytes = std::max(ball_bytes, depth.packed_bytes);
  }
  return job.setup().budget.fixed_bytes + 3 * ball_bytes;
}

std::uint64_t memory_use(const JobModel& job, const Forecast& forecast) {
  const MemoryBudget& budget = job.setup().budget;
  const double ball = forecast.peak_bytes(only(Coding::packed));
  const double slice = ball / static_cast<double>(job.space().slices);
  const std::uint64_t records = budget.all_threads() * std::min(budget.record_bytes, whole(2 * slice));
  const std::uint64_t messages = job.load().sent > 0 ? records : 0;
  const double stored =
      job.setup().resources.medium == Medium::memory ? forecast.peak_bytes(job.policy()) : 0;
  // A rank's messages take their space from the cache.
  const std::uint64_t cache_capacity = budget.cache_bytes - std::min(messages, budget.cache_bytes);
  double cached = 0;
  std::size_t longest_pass = 1;
  for (const Pass pass : forecast.passes(job.policy(), job.state().next_depth())) {
    cached = std::max(cached, forecast.cached_bytes(pass));
    longest_pass = std::max(longest_pass, pass.length());
  }
  const std::uint64_t slices_in_use =
      (job.setup().schedule.period() + longest_pass - 1) * forecast.slices_in_use(forecast.depths() - 1);
  const std::uint64_t bookkeeping =
      std::min(budget.bookkeeping_bytes, slices_in_use * bookkeeping_bytes_per_slice);
  return budget.fixed_bytes + bookkeeping + records + messages +
         std::min(cache_capacity, whole(cached * job.load().held)) + whole(stored * job.load().held);
}

std::vector<PlannedDepth> planned_depths(const JobModel& job, const Forecast& forecast,
                                         const MachineSpeed& pace) {
  const std::span<const DepthReport> known = forecast.known();
  const CodingPolicy policy = job.policy();
  std::vector<PlannedDepth> depths;
  for (std::size_t depth = 0; depth < forecast.depths(); ++depth) {
    const bool counted = depth < known.size();
    depths.push_back({.states = counted ? known[depth].states : whole(forecast.states(depth)),
                      .counted = counted,
                      .fast_bytes = whole(forecast.ball_bytes({depth}, only(Coding::fast))),
                      .small_bytes = whole(forecast.ball_bytes({depth}, only(Coding::small))),
                      .smallest_bytes = whole(forecast.ball_bytes({depth}, only(Coding::voted)))});
  }
  for (const Pass pass : forecast.passes(policy)) {
    for (PlannedDepth& depth : std::span(depths).subspan(pass.first, pass.length())) {
      depth.seconds =
          job.load().made * forecast.seconds(pass, policy, pace) / static_cast<double>(pass.length());
    }
  }
  while (depths.size() > 1 && depths.back().states == 0) {
    depths.pop_back();
  }
  return depths;
}

}  // namespace

Plan make_plan(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks) {
  JobModel job(puzzle, options, std::max<std::size_t>(ranks, 1),
               stored_search(puzzle, options, run_purpose).get());
  const bool on_disk = job.setup().resources.medium == Medium::disk;
  const Forecast forecast = job.forecast(CalibrationLength::full, /*measures_fast=*/true);
  const CodingPolicy policy = job.policy();
  const RankLoad& load = job.load();

  Plan plan;
  plan.states = job.space().states;
  plan.threads = job.setup().budget.threads;
  plan.first_depth = job.state().next_depth();
  plan.memory_bytes = memory_use(job, forecast);

  const SearchState& calibration = job.calibrate(Coding::small, CalibrationLength::full);
  MachineSpeed pace = forecast.pace_of(calibration.depths, std::min(plan.threads, calibration.usage.threads));
  if (on_disk) {
    plan.verdict = job.judge_disk(forecast);
    if (is_close(*plan.verdict)) {  // The run then begins with a full calibration of its own.
      plan.memory_bytes = std::max(plan.memory_bytes, memory_use(job, calibration));
    }
    pace.disk = probe_disks(options.work_dirs);
    plan.growing_rate = pace.disk.value_or(DiskRates()).growing;
    plan.refilling_rate = pace.disk.value_or(DiskRates()).refilling;
  }
  plan.depths = planned_depths(job, forecast, pace);

  const std::size_t first = job.state().complete ? forecast.depths() : plan.first_depth;
  const auto cost_under = [&](const CodingPolicy& rule) {
    return PlannedCost{.peak_disk_bytes = on_disk ? whole(load.held * forecast.peak_bytes(rule, first)) : 0,
                       .seconds = load.made * forecast.total_seconds(rule, pace, first)};
  };
  plan.chosen = cost_under(policy);
  const auto cost_with = [&](Coding coding) {
    CodingPolicy rule = policy;
    rule.codings = {coding};
    return cost_under(rule);
  };
  plan.fast = cost_with(Coding::fast);
  plan.small = cost_with(Coding::small);
  plan.smallest = cost_with(Coding::voted);
  for (std::size_t depth = first; depth < forecast.depths(); ++depth) {
    plan.sent_bytes += whole(load.sent * forecast.ball_bytes({depth}, policy));
  }
  return plan;
}

std::optional<DiskVerdict> expected_disk_shortage(const Puzzle& puzzle, const SearchOptions& options,
                                                  const std::optional<RunStatus>& status, Purpose purpose) {
  constexpr std::uint64_t states_per_ample_byte = 4;
  if (options.work_dirs.empty() || options.engine == Engine::plain) {
    return std::nullopt;
  }
  SearchOptions judged = options;
  std::shared_ptr<const SearchState> stored;
  if (purpose != Purpose::flood) {
    stored = stored_search(puzzle, options, purpose == Purpose::run ? run_purpose : listing_purpose, status);
  } else if (read_stored_run(options.work_dirs.front())) {
    return std::nullopt;  // A flood forgets the depths that would tell what is left.
  } else {
    // It needs at least as much as the goal's component takes without symmetry.
    judged.symmetry = false;
    judged.max_depth.reset();
  }
  JobModel job(puzzle, judged, options.cluster.size(), stored.get(), purpose);
  const std::uint64_t ample_bytes =
      job.space().states / states_per_ample_byte + DiskStoreOptions().least_commit_bytes;
  if (job.state().complete || ample_bytes <= job.available_space().available_bytes) {
    return std::nullopt;
  }
  // A stop request cuts the calibration short. Its depths still tell something if they make a brief one.
  const auto judge = [&](CalibrationLength length) -> std::optional<DiskVerdict> {
    const Forecast forecast = job.forecast(length);
    const bool is_telling =
        is_long_enough(forecast.known(), CalibrationLength::brief) || !options.stop.stop_requested();
    return is_telling ? std::optional(job.judge_disk(forecast)) : std::nullopt;
  };
  const std::optional<DiskVerdict> rough = judge(CalibrationLength::brief);
  if (!rough || !is_close(*rough)) {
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
      puzzle.cells() <= most_cells_always_short || GoalComponent(puzzle).size() <= most_states_always_short) {
    return true;
  }
  SearchOptions in_memory = options;
  in_memory.work_dirs.clear();
  try {
    JobModel job(puzzle, in_memory);
    CodingPolicy policy = job.policy();
    // Moving to disk is quicker than a costly coding that was not asked for.
    policy.codings =
        codings_for(options.compression, Medium::memory, is_costly(traits_of(options.compression).coding));
    const Forecast forecast = job.forecast(CalibrationLength::brief);
    return forecast.total_seconds(policy, MachineSpeed()) <= most_cpu_seconds &&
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
