#include "tools/disk_verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/budget.hpp"
#include "enumerator/search/partition.hpp"
#include "tilecensus/errors.hpp"
#include "tools/console.hpp"
#include "tools/quantities.hpp"

namespace tilecensus::tools {
namespace {

std::uint64_t within_limit(std::uint64_t bytes, const SearchOptions& options) {
  return std::min(bytes, options.disk_limit_bytes.value_or(bytes));
}

/// Spares most jobs the seconds of a full trial.
bool clearly_fits(const Puzzle& puzzle, const SearchOptions& options, const DiskRoom& room,
                  std::size_t ranks) {
  constexpr std::uint64_t states_per_byte = 4;
  constexpr std::uint64_t most_error_of_a_glance = 4;
  if (Component(puzzle).size() / states_per_byte <= within_limit(room.available_bytes(), options)) {
    return true;
  }
  const DiskVerdict verdict =
      judge_disk(puzzle, run_trial(puzzle, options, TrialLength::glance), options, room, ranks);
  return verdict.needed_bytes <= verdict.available_bytes / most_error_of_a_glance;
}

std::string exact_size(std::uint64_t bytes) {
  return fmt::format("{} ({} bytes)", format_size(bytes), bytes);
}

}  // namespace

DiskVerdict judge_disk(const Puzzle& puzzle, const Trial& trial, const SearchOptions& options,
                       const DiskRoom& room, std::size_t ranks) {
  const Layout layout(puzzle, trial.layout);
  const Schedule schedule(layout);
  const bool can_vote = divide_budget(layout, schedule, options).can_vote;
  const CodingPolicy tightest = only(codings_for(options.compression, false, can_vote).back());
  const double share_held = Partition(layout, schedule, ranks).heaviest_load().held;

  DiskVerdict verdict{.free_bytes = room.available_bytes(),
                      .available_bytes = within_limit(room.available_bytes(), options)};
  for (std::size_t depth = room.next_depth; !room.complete && depth < trial.forecast.depths(); ++depth) {
    const auto bytes = static_cast<std::uint64_t>(share_held * trial.forecast.held_bytes(depth, tightest));
    verdict.needed_bytes = std::max(verdict.needed_bytes, bytes);
    if (verdict.fits()) {
      verdict.deepest_fit = depth;
    }
  }
  if (verdict.fits()) {
    verdict.deepest_fit.reset();
  }
  return verdict;
}

void check_disk_room(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks) {
  DiskRoom room;
  try {
    room = disk_room(puzzle, options);
  } catch (const Error&) {
    return;  // The search meets the same fault, and says best what to do about it.
  }
  if (room.complete || room.foreign || clearly_fits(puzzle, options, room, ranks)) {
    return;
  }
  const DiskVerdict verdict =
      judge_disk(puzzle, run_trial(puzzle, options, TrialLength::full), options, room, ranks);
  if (verdict.fits() || options.stop.stop_requested()) {
    return;
  }
  const std::string need = fmt::format("this job needs an estimated {} of disk{}",
                                       exact_size(verdict.needed_bytes), ranks > 1 ? " for each rank" : "");
  const std::string advice = verdict.deepest_fit
                                 ? fmt::format("--max-depth {} should fit", *verdict.deepest_fit)
                                 : "no further depth would fit";
  if (!verdict.fits_free_space()) {
    throw InputError(fmt::format("{}, but {} is free for '{}': {}, and --force starts it anyway", need,
                                 exact_size(verdict.free_bytes), options.work_dirs.front().string(), advice));
  }
  print_note(fmt::format("{}, so expect it to stop at the --disk-limit of {}: {}", need,
                         format_size(verdict.available_bytes), advice));
}

}  // namespace tilecensus::tools
