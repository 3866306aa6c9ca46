#include "enumerator/search/trial.hpp"

#include <algorithm>
#include <limits>
#include <stop_token>

#include "enumerator/search/block_search.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::uint64_t least_trial_states = 200'000;
constexpr std::uint64_t least_trial_memory_bytes = std::uint64_t{256} << 20;
/// The work of a full trial, in packed bytes. A task and a depth count as so many more.
constexpr std::uint64_t full_trial_work = 300'000'000;
constexpr std::uint64_t work_of_a_task = 2'000;
constexpr std::uint64_t work_of_a_depth = 200'000;

SearchOptions trial_options(SearchOptions options) {
  options.work_dirs.clear();
  options.compression = Compression::small;
  options.memory_bytes = std::max(wanted_memory_bytes(options), least_trial_memory_bytes);
  // With a last depth, a search needs no room for the densest slices.
  options.max_depth = options.max_depth.value_or(std::numeric_limits<std::size_t>::max());
  return options;
}

}  // namespace

Trial run_trial(const Puzzle& puzzle, const SearchOptions& options, TrialLength length) {
  std::stop_source enough;
  SearchOptions own = trial_options(options);
  own.stop = enough.get_token();
  const std::uint64_t least_work = length == TrialLength::full ? full_trial_work : 0;
  std::uint64_t work = 0;
  own.on_progress = [&](const Progress& progress) {
    if (const std::optional<DepthReport>& depth = progress.finished) {
      work += depth->packed_bytes + depth->tasks * work_of_a_task + work_of_a_depth;
    }
    if (options.stop.stop_requested() || (progress.states >= least_trial_states && work >= least_work)) {
      enough.request_stop();
    }
  };
  const std::unique_ptr<BlockSearch> search = BlockSearch::open(puzzle, own);
  try {
    search->run();
  } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): the depths so far will do
  }

  const SearchState& state = search->state();
  const Workshop& workshop = search->workshop();
  const StateSpace space(workshop.layout(), workshop.schedule());
  return {.layout = state.layout,
          .space = space,
          .depths = state.depths,
          .threads = workshop.budget().threads,
          .forecast = Forecast(space, state.depths, Coding::small, options.max_depth)};
}

}  // namespace tilecensus
