#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "enumerator/theorem/components.hpp"
#include "enumerator/theorem/flood.hpp"
#include "tilecensus/rank.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/progress_display.hpp"
#include "tools/puzzle_options.hpp"
#include "tools/quantities.hpp"
#include "tools/result_json.hpp"
#include "tools/search_options.hpp"
#include "tools/stop_watcher.hpp"
#include "tools/work_folder.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option method_option{"--method", "NAME",
                               "flood, blocks or group; default: the most exhaustive one that is quick"};
constexpr Option representatives_option{"--representatives", "N",
                                        "The most components to show a position of; default 10"};
constexpr Option components_format_option{"--format", "NAME", "table (default) or json"};
constexpr std::size_t most_representatives = 1000;

std::string describe_method(const ComponentReport& report) {
  if (const auto& coverage = report.coverage) {
    return fmt::format("blocks: reached {} of {} blocks, and in each {} of its {} states",
                       format_count(coverage->blocks_reached), format_count(coverage->blocks),
                       format_count(coverage->group_order), format_count(coverage->states_per_block));
  }
  return report.method == Method::flood ? "flood: every position was reached, in exactly one component"
                                        : "group: the order of the group of the blank's round trips";
}

std::string components_table(const Puzzle& puzzle, const Theory& theory, const ComponentReport& report) {
  std::string text;
  const auto add_line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:<16}{}\n", label, value);
  };
  add_line("puzzle", to_string(puzzle));
  add_line("positions", format_count(factorial(puzzle.cells())));
  add_line("components", format_count(report.components));
  add_line("size of each", format_count(report.component_size));
  add_line("method", describe_method(report));
  add_line("predicted",
           fmt::format("{} ({})", format_count(theory.prediction.components), theory.prediction.reason));
  if (theory.invariant && !report.tallies.empty()) {
    add_line("invariant", theory.invariant->name + ", checked on every position");
  }
  add_line("verdict", report.disagreements.empty() ? "agrees with theory" : "DISAGREES with theory");
  for (const std::string& disagreement : report.disagreements) {
    add_line("", disagreement);
  }
  if (!report.representatives.empty()) {
    text += fmt::format("\ncomponent  representative ({} of {})\n",
                        format_count(report.representatives.size()), format_count(report.components));
  }
  for (std::size_t index = 0; index < report.representatives.size(); ++index) {
    text += fmt::format("{:>9}  {}", index + 1, puzzle.format(report.representatives[index]));
    if (index < report.tallies.size()) {
      const auto [even, odd] = report.tallies[index];
      text += fmt::format("  invariant even on {}, odd on {}", format_count(even), format_count(odd));
    }
    text += '\n';
  }
  return text;
}

ComponentOptions component_options_from(const Arguments& arguments, const Puzzle& puzzle) {
  const auto named = arguments.choice<Method>(
      method_option, {{"flood", Method::flood}, {"blocks", Method::blocks}, {"group", Method::group}});
  ComponentOptions options;
  options.method = arguments.has(method_option) ? named : quick_method(puzzle);
  options.representative_limit = arguments.integer(representatives_option, 0, most_representatives)
                                     .value_or(options.representative_limit);
  options.search = search_options_from(arguments);
  options.peers = arguments.peers();
  return options;
}

/// A flood stays in memory if it fits, and otherwise takes a folder of its own.
ComponentReport flood_in_memory_or_folder(const Puzzle& puzzle, const Theory& theory,
                                          ComponentOptions& options, bool quiet) {
  if (!options.search.work_dirs.empty()) {
    return count_components(puzzle, theory, options);
  }
  const std::filesystem::path folder = default_work_folder(puzzle) += "-flood";
  if (options.peers->all(!std::filesystem::is_directory(folder) &&
                         flood_fits_memory(puzzle, options.search))) {
    try {
      return count_components(puzzle, theory, options);
    } catch (const OutOfMemoryError&) {
      if (options.peers->size() > 1) {
        throw;  // The other ranks learn of it only as this one leaves.
      }
      print_note("the flood outgrew its memory, so it starts again on disk");
    }
  }
  // The note waits for the search to start, so that a refusal is the only line.
  options.search.on_progress = [folder, note_due = !quiet,
                                show = options.search.on_progress](const Progress& progress) mutable {
    if (std::exchange(note_due, false)) {
      print_note(fmt::format("working in '{}' (--work-dir chooses another folder)", folder.string()));
    }
    show(progress);
  };
  options.search.work_dirs = {folder};
  return count_components(puzzle, theory, options);
}

/// Nothing if it was stopped.
std::optional<ComponentReport> flood_with_progress(const Puzzle& puzzle, const Theory& theory,
                                                   ComponentOptions options, const Arguments& arguments) {
  const StopWatcher watcher(time_limit_from(arguments));
  options.search.stop = watcher.token();
  const bool quiet = arguments.has(quiet_option) || !options.peers->leads();
  try {
    const ProgressDisplay display(quiet || quick_method(puzzle) == Method::flood);
    options.search.on_progress = [&](const Progress& progress) { display.show(progress); };
    return flood_in_memory_or_folder(puzzle, theory, options, quiet);
  } catch (const FloodStopped&) {
    const auto& folders = options.search.work_dirs;
    if (options.peers->leads()) {
      print_note(folders.empty()
                     ? "stopped; the flood was in memory, so nothing is saved"
                     : fmt::format("stopped; the same command resumes from '{}'", folders[0].string()));
    }
    return std::nullopt;
  }
}

ExitStatus run_components(const Arguments& arguments) {
  const Puzzle puzzle = puzzle_from(arguments);
  const auto render = arguments.choice<decltype(&components_table)>(
      components_format_option, {{"table", components_table}, {"json", format_components_json}});
  const ComponentOptions options = component_options_from(arguments, puzzle);
  if (options.method != Method::flood && !options.peers->leads()) {
    return ExitStatus::answered;  // Only a flood is shared.
  }
  const Theory theory = theory_of(puzzle);
  const std::optional<ComponentReport> report = options.method == Method::flood
                                                    ? flood_with_progress(puzzle, theory, options, arguments)
                                                    : count_components(puzzle, theory, options);
  if (!report) {
    return ExitStatus::resumable;
  }
  print(render(puzzle, theory, *report));
  return report->disagreements.empty() ? ExitStatus::answered : ExitStatus::disagreement;
}

}  // namespace

Command components_command() {
  return {
      .name = "components",
      .summary = "Count the components of all n! positions, and compare with theory",
      .examples = {"tilecensus components 4x4", "tilecensus components 2x3 --topology mobius",
                   "tilecensus components 2x7 --method flood --memory 16G",
                   "tilecensus components --graph theta0.g6 --format json"},
      .options = joined({puzzle_options(),
                         {method_option, representatives_option, components_format_option, work_dir_option,
                          threads_option, memory_option, disk_limit_option, time_limit_option, kernel_option,
                          compression_option, layout_option, quiet_option}}),
      .run = run_components,
      .shares_work = true};
}

}  // namespace tilecensus::tools
