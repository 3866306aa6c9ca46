#include "tools/work_folder.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/ball_budget.hpp"
#include "enumerator/search/budget.hpp"
#include "enumerator/search/trial.hpp"
#include "tools/result.hpp"

namespace tilecensus::tools {
namespace {

std::string puzzle_digest(const Puzzle& puzzle) {
  const std::string description = to_string(puzzle);
  return fmt::format("{:08x}", XXH32(description.data(), description.size(), 0));
}

}  // namespace

std::filesystem::path default_work_folder(const Puzzle& puzzle) {
  const auto shape = puzzle.shape();
  if (!shape) {
    return "tilecensus-graph-" + puzzle_digest(puzzle);
  }
  std::string name = "tilecensus-" + to_string(*shape);
  if (puzzle.topology() != Topology::plane) {
    name += '-' + to_string(puzzle.topology());
  }
  if (puzzle.metric() != Metric::single_tile) {
    name += '-' + to_string(puzzle.metric());
  }
  const Position& goal = puzzle.goal();
  if (goal != Position::ordered(goal.cells(), goal.blank())) {
    name += "-goal-" + puzzle_digest(puzzle);
  } else if (goal != Position::ordered(goal.cells())) {
    name += '-' + blank_folder_name(puzzle);
  }
  return name;
}

std::string blank_folder_name(const Puzzle& puzzle) {
  std::string name = "blank-" + blank_name(puzzle);
  std::ranges::replace(name, ',', '-');
  return name;
}

bool is_short_job(const Puzzle& puzzle, const SearchOptions& options) {
  constexpr std::size_t most_cells_always_short = 12;
  constexpr std::uint64_t most_states_always_short = 1 << 20;
  // At the nominal pace, so that the answer does not change with the machine's load.
  constexpr double most_cpu_seconds = 15;
  if (puzzle.cells() <= most_cells_always_short || Component(puzzle).size() <= most_states_always_short) {
    return true;
  }
  const Forecast forecast = run_trial(puzzle, options, TrialLength::glance).forecast;
  const auto store_bytes = static_cast<double>(memory_store_bytes(options));
  // Moving to disk is quicker than voting.
  const CodingPolicy policy{
      .codings = codings_for(options.compression, true, options.compression == Compression::smallest),
      .live_room = live_room_bytes(store_bytes, true)};
  return forecast.total_seconds(policy, Pace()) <= most_cpu_seconds &&
         forecast.peak_bytes(policy) <= store_bytes;
}

bool starts_in_memory(const Puzzle& puzzle, const SearchOptions& options) {
  return !std::filesystem::is_directory(default_work_folder(puzzle)) && is_short_job(puzzle, options);
}

}  // namespace tilecensus::tools
