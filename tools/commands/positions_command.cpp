#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <optional>
#include <stop_token>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/listing.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/work_folder.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/position_lines.hpp"
#include "tools/output/progress_display.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option depth_option{"--depth", "D", "The distance from the goal"};
constexpr Option sample_option{"--sample", "N", "Draw N of the positions at random, without repeats"};
constexpr Option seed_option{"--seed", "S", "Which sample to draw; default 0"};
constexpr Option limit_option{"--limit", "N", "Print at most N positions"};
constexpr Option positions_format_option{"--format", "NAME", "text (default), or json: one object a line"};
/// These replace the options of a search that have the same names, for the sake of --help.
constexpr Option refused_max_depth_option{"--max-depth", "N", "Not for this command: give --depth"};
constexpr Option refused_antipodes_option{"--antipodes", "N", "Not for this command: give --limit"};
constexpr Option block_engine_option{"--engine", "NAME", "block (default); the plain engine cannot list"};

std::vector<Option> layer_search_options() {
  std::vector<Option> options = search_options();
  for (const Option& own : {block_engine_option, refused_max_depth_option, refused_antipodes_option}) {
    std::erase_if(options, [&](const Option& option) { return option.name == own.name; });
    options.push_back(own);
  }
  return options;
}

/// What to print of which layer.
struct ListRequest {
  Puzzle puzzle;
  std::size_t depth;
  std::optional<std::uint64_t> sample;
  std::uint64_t seed;
  std::uint64_t limit;
  LineFormat format;
};

ListRequest list_request_from(const Arguments& arguments) {
  constexpr std::size_t deepest = 1'000'000;
  constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
  if (arguments.has(max_depth_option)) {
    throw InputError("--max-depth is for counting: give --depth, the one distance to list");
  }
  if (arguments.has(antipodes_option)) {
    throw InputError("--antipodes is for counting: give --limit, the most positions to list");
  }
  Puzzle puzzle = puzzle_from(arguments);
  require_searchable(puzzle);
  const std::optional<std::size_t> depth = arguments.integer(depth_option, 0, deepest);
  if (!depth) {
    throw InputError("missing --depth: the distance of the positions from the goal");
  }
  if (arguments.has(seed_option) && !arguments.has(sample_option)) {
    throw InputError("--seed chooses a sample, so it needs --sample");
  }
  return {.puzzle = std::move(puzzle),
          .depth = *depth,
          .sample = arguments.integer(sample_option, 0, largest),
          .seed = arguments.integer(seed_option, 0, largest).value_or(0),
          .limit = arguments.integer(limit_option, 0, largest).value_or(largest),
          .format = arguments.choice<LineFormat>(positions_format_option,
                                                 {{"text", LineFormat::text}, {"json", LineFormat::json}})};
}

/// Refuses a search that is not expected to fit the free space, and warns if only the disk limit is too low.
void check_disk_for_layer(const ListRequest& request, const SearchOptions& options, Notes& notes) {
  const std::optional<DiskVerdict> verdict = expected_disk_shortage(request.puzzle, request.depth, options);
  if (!verdict) {
    return;
  }
  const std::string need =
      fmt::format("this job needs an estimated {} of disk", format_size(verdict->needed_bytes));
  if (!verdict->fits_free_space()) {
    throw InputError(fmt::format("{}, but {} is free for '{}': --force starts it anyway", need,
                                 format_size(verdict->free_bytes), options.work_dirs.front().string()));
  }
  notes.warn(fmt::format("{}, so expect it to stop at the --disk-limit of {}", need,
                         format_size(verdict->available_bytes)));
}

/// The options get a work folder if one is needed.
Layer search_for_layer(const Arguments& arguments, const ListRequest& request, SearchOptions& options) {
  Notes notes = notes_from(arguments);
  const ProgressDisplay display(notes.is_quiet());
  std::optional<Layer> layer;
  const auto search = [&] {
    if (!arguments.has(force_option)) {
      check_disk_for_layer(request, options, notes);
    }
    SearchOptions watched = options;
    watched.on_warning = [&](const std::string& warning) { notes.warn(warning); };
    watched.on_progress = [&](const Progress& progress) {
      notes.print();
      display.show(progress);
    };
    layer.emplace(request.puzzle, request.depth, watched);
  };
  search_in_memory_or(
      default_work_folder(request.puzzle) += fmt::format("-depth-{}", request.depth),
      [&] { return suits_memory(request.puzzle, options); }, options, notes, search);
  notes.print();
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the search sets it or throws
  return std::move(layer).value();
}

void print_layer(Layer& layer, const ListRequest& request, const std::stop_token& stop) {
  if (layer.size() == 0) {
    print_note(fmt::format("no position is at depth {}: the greatest depth is {}", request.depth,
                           layer.radius().value_or(0)));
  } else if (request.sample > layer.size()) {
    print_note(fmt::format("the sample is all of depth {}, which has only {} of the {} positions asked for",
                           request.depth, format_count(layer.size()),
                           format_count(request.sample.value_or(0))));
  }
  PositionPrinter printer(request.puzzle, request.depth, request.format, stop);
  const auto add = [&](const Position& position) { printer.add(position); };
  if (request.sample) {
    layer.sample(add, std::min(*request.sample, request.limit), request.seed);
  } else {
    layer.list(add, request.limit);
  }
  printer.flush();
}

/// A folder that the user did not name stays only after a stop, for the sake of a resume.
void print_and_clear_up(Layer layer, const ListRequest& request, const std::stop_token& stop,
                        bool folder_is_named) {
  std::exception_ptr failure;
  try {
    print_layer(layer, request, stop);
  } catch (const StoppedError&) {
    throw;
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (!folder_is_named) {
    std::move(layer).remove_work_folders();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

ExitStatus run_positions(const Arguments& arguments) {
  const ListRequest request = list_request_from(arguments);
  SearchOptions options = search_options_from(arguments);
  const SignalWatcher watcher(time_limit_from(arguments));
  options.stop = watcher.token();
  options.max_depth = request.depth;
  try {
    Layer layer = search_for_layer(arguments, request, options);
    print_and_clear_up(std::move(layer), request, options.stop, arguments.has(work_dir_option));
  } catch (const StoppedError& error) {
    throw StoppedError(options.work_dirs.empty()
                           ? fmt::format("{}; nothing is saved (--work-dir keeps a checkpoint)", error.what())
                           : fmt::format("{}; the same command resumes from '{}', and prints the whole list",
                                         error.what(), options.work_dirs.front().string()));
  }
  return ExitStatus::answered;
}

}  // namespace

Command positions_command() {
  return {
      .name = "positions",
      .summary = "List or sample the positions at one distance from the goal",
      .examples =
          {"tilecensus positions 3x3 --depth 31",
           "tilecensus positions 4x4 --depth 30 --sample 100 --seed 7 --format json",
           "tilecensus positions 2x4 --topology torus --depth 12 --limit 5 | tilecensus solve --file -"},
      .options = joined({puzzle_options(),
                         {depth_option, sample_option, seed_option, limit_option, positions_format_option},
                         layer_search_options()}),
      .run = run_positions,
  };
}

}  // namespace tilecensus::tools
