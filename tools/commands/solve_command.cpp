#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "tilecensus/errors.hpp"
#include "tilecensus/solver.hpp"
#include "tools/commands/commands.hpp"
#include "tools/options/position_options.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/progress_display.hpp"
#include "tools/output/solution_text.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option table_option{"--table", "FILE", "Read the distances from a table of run --save-table"};
constexpr Option quick_option{"--quick", "", "Any solution, at once, on a flat board of up to 100x100"};
constexpr Option notation_option{"--notation", "NAME",
                                 "tile (default) or blank: whose direction the letters give"};
constexpr Option solution_format_option{"--format", "NAME",
                                        "text (default), csv, or json: one object a line"};

enum class SolutionFormat { text, csv, json };
using SolutionFormatter = std::function<std::string(const SolvedPosition&)>;

struct SolveOutput {
  std::vector<std::string> texts;  ///< by position
  std::size_t unanswered = 0;      ///< after a stop
};

/// The table says what the puzzle is. An option or the text may repeat that, but not contradict it.
void require_same_puzzle(const Arguments& arguments, const WrittenPosition& written, const Puzzle& puzzle) {
  const auto require = [&](const Option& option, bool fits) {
    if (!fits && arguments.has(option)) {
      throw InputError(fmt::format("{} {} is another puzzle", option.name, arguments.required(option)));
    }
    if (!fits) {
      throw InputError(
          fmt::format("the position at line {} is stated to be of another puzzle: its {} differs",
                      written.line, option.name.substr(2)));
    }
  };
  const StatedPuzzle& stated = written.stated;
  const bool is_same_graph = !puzzle.shape() && (!stated.graph || stated.graph == puzzle.graph());
  require(graph_option, !(stated.is_on_graph || stated.graph) || is_same_graph);
  require(shape_option, !arguments.has(shape_option) || puzzle.shape() == written.shape);
  require(topology_option, !stated.topology || (puzzle.shape() && stated.topology == puzzle.topology()));
  require(metric_option, !stated.metric || stated.metric == puzzle.metric());
  require(arguments.has(blank_option) ? blank_option : goal_option,
          !stated.goal || stated.goal == puzzle.goal());
}

std::vector<WrittenPosition> positions_for_table(const Arguments& arguments, const Puzzle& puzzle) {
  try {
    std::vector<WrittenPosition> positions = positions_from(arguments, puzzle);
    for (const WrittenPosition& written : positions) {
      require_same_puzzle(arguments, written, puzzle);
    }
    return positions;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} (the table is for {})", error.what(), to_string(puzzle)));
  }
}

/// The XDG rules ignore a path that is empty or relative.
std::optional<std::filesystem::path> folder_from_environment(const char* variable) {
  const char* const value = std::getenv(variable);
  if (value == nullptr || !std::filesystem::path(value).is_absolute()) {
    return std::nullopt;
  }
  return value;
}

std::optional<std::filesystem::path> cache_folder() {
  if (const auto cache = folder_from_environment("XDG_CACHE_HOME")) {
    return *cache / "tilecensus";
  }
  if (const auto home = folder_from_environment("HOME")) {
    return *home / ".cache" / "tilecensus";
  }
  return std::nullopt;
}

bool is_flat(const WrittenPosition& written) {
  const StatedPuzzle& stated = written.stated;
  return !stated.graph && stated.topology.value_or(Topology::plane) == Topology::plane;
}

/// The positions of one puzzle.
struct PuzzleGroup {
  Solver solver;
  std::vector<std::size_t> indices;
};

/// All puzzles come first, so that nothing is built if the options do not suit one.
std::vector<PuzzleGroup> group_by_puzzle(const std::vector<WrittenPosition>& positions,
                                         const SolverOptions& options) {
  std::vector<PuzzleGroup> groups;
  std::map<std::string, std::size_t> group_of_key;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const WrittenPosition& written = positions[index];
    const auto [entry, is_new] = group_of_key.try_emplace(puzzle_key(written), groups.size());
    try {
      if (is_new) {
        groups.push_back({Solver(puzzle_of(written), options), {}});
      }
    } catch (const InputError& error) {
      const bool may_be_quick = written.shape.cells() > max_cells && is_flat(written);
      throw InputError(
          fmt::format("{}{}", error.what(), may_be_quick ? "; --quick gives some solution" : ""));
    }
    groups[entry->second].indices.push_back(index);
  }
  return groups;
}

/// The group ends here, and with it the memory of its solver.
void solve_group(PuzzleGroup group, const std::vector<WrittenPosition>& positions,
                 const SolutionFormatter& format, SolveOutput& output) {
  std::vector<Position> starts;
  for (const std::size_t index : group.indices) {
    starts.push_back(positions[index].position);
  }
  const std::vector<Answer> answers = group.solver.solve_all(starts);
  const PuzzleFacts puzzle(group.solver.puzzle());
  output.texts.resize(positions.size());
  for (std::size_t member = 0; member < answers.size(); ++member) {
    const std::size_t index = group.indices[member];
    output.texts[index] = format({puzzle, positions[index], answers[member]});
    output.unanswered += answers[member].solvable && !answers[member].solution ? 1 : 0;
  }
}

SolveOutput solve_optimally(const Arguments& arguments, const SolutionFormatter& format) {
  const SearchOptions resources = search_options_from(arguments);
  const std::optional<double> time_limit = time_limit_from(arguments);
  const bool is_quiet = arguments.has(quiet_option);
  ProgressDisplay display(is_quiet);
  std::stop_source stop;
  const SolverOptions options{.cache_dir = cache_folder(),
                              .threads = resources.threads,
                              .memory_bytes = resources.memory_bytes,
                              .on_note = [&](const std::string& note) { display.note(note); },
                              .on_progress = [&](const SolverProgress& progress) { display.show(progress); },
                              .stop = stop.get_token()};

  std::vector<WrittenPosition> positions;
  std::vector<PuzzleGroup> groups;
  if (const std::optional<std::string> table = arguments.text(table_option)) {
    if (std::error_code ignored; !std::filesystem::exists(*table, ignored)) {
      throw InputError(fmt::format("there is no table '{}': run --save-table writes one", *table));
    }
    PuzzleGroup& group = groups.emplace_back(PuzzleGroup{Solver(std::filesystem::path(*table), options), {}});
    positions = positions_for_table(arguments, group.solver.puzzle());
    group.indices.resize(positions.size());
    std::iota(group.indices.begin(), group.indices.end(), 0);
  } else {
    positions = positions_from(arguments);
    groups = group_by_puzzle(positions, options);
  }

  // Until here, a signal ends the program as usual: it may have been waiting for its input.
  const SignalWatcher watcher(time_limit);
  const std::stop_callback pass_on(watcher.token(), [&] { stop.request_stop(); });
  SolveOutput output;
  for (PuzzleGroup& group : groups) {
    solve_group(std::move(group), positions, format, output);
  }
  return output;
}

SolveOutput solve_quickly(const Arguments& arguments, const SolutionFormatter& format) {
  for (const Option& option : {table_option, threads_option, memory_option, time_limit_option}) {
    refuse_both(arguments, quick_option, option);
  }
  SolveOutput output;
  for (const WrittenPosition& written : positions_from(arguments)) {
    if (!is_flat(written)) {
      throw InputError("--quick needs a flat board, not a wrapped one or a graph");
    }
    const Position goal = goal_of(written);
    const Metric metric = written.stated.metric.value_or(Metric::single_tile);
    Answer answer{.solution = quick_solution(written.position, written.shape, goal, metric)};
    answer.solvable = answer.solution.has_value();
    output.texts.push_back(format({PuzzleFacts(written.shape, metric, goal), written, answer, true}));
  }
  return output;
}

ExitStatus run_solve(const Arguments& arguments) {
  using enum SolutionFormat;
  const auto chosen = arguments.choice<SolutionFormat>(
      solution_format_option, {{"text", text}, {"table", text}, {"csv", csv}, {"json", json}});
  const auto notation =
      arguments.choice<Notation>(notation_option, {{"tile", Notation::tile}, {"blank", Notation::blank}});
  const auto format = [&](const SolvedPosition& solved) {
    if (chosen == text) {
      return format_solution_text(solved, notation);
    }
    return chosen == csv ? format_solution_csv(solved, notation) : format_solution_json(solved, notation);
  };
  const SolveOutput output =
      arguments.has(quick_option) ? solve_quickly(arguments, format) : solve_optimally(arguments, format);
  if (chosen == csv) {
    print(fmt::format("{}\n", fmt::join(solution_csv_columns, ",")));
  }
  std::ranges::for_each(output.texts, print);
  if (output.unanswered > 0) {
    flush_output();
    throw StoppedError(
        fmt::format("stopped, with {} of {} positions unsolved", output.unanswered, output.texts.size()));
  }
  return ExitStatus::answered;
}

}  // namespace

Command solve_command() {
  return {
      .name = "solve",
      .summary = "Give the distance of positions from the goal, and the fewest moves that solve them",
      .examples = {"tilecensus solve '8 6 7/2 5 4/3 0 1'",
                   "tilecensus solve --file korf100.csv --goal first --format csv",
                   "tilecensus solve --file boards.txt --metric mtm --notation blank --format json",
                   "tilecensus solve --file hard.txt --table 2x7.table    (from run 2x7 --save-table)"},
      .options = joined({position_options(),
                         {metric_option, table_option, quick_option, threads_option, memory_option,
                          time_limit_option, notation_option, solution_format_option, quiet_option}}),
      .run = run_solve,
  };
}

}  // namespace tilecensus::tools
