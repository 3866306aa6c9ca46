#include <fmt/core.h>

#include <functional>
#include <map>
#include <string>

#include "tilecensus/errors.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/position_options.hpp"
#include "tools/puzzle_options.hpp"
#include "tools/search_options.hpp"
#include "tools/solution_text.hpp"
#include "tools/table_cache.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option table_option{"--table", "FILE",
                              "A table from run --save-table; up to 12 cells, one is built and cached"};
constexpr Option notation_option{"--notation", "NAME",
                                 "Letters give the direction of the tile (default) or of the blank"};
constexpr Option solution_format_option{"--format", "NAME", "text (default), or json: one object a line"};

using SolutionFormatter = std::function<std::string(const SolvedPosition&)>;

/// The table says what the puzzle is. An option may repeat that, but not contradict it.
void require_options_fit(const Arguments& arguments, const GivenPositions& given, const Puzzle& puzzle) {
  const Shape shape = given.all().front().shape;
  const auto require = [&](const Option& option, const std::function<bool()>& fits) {
    if (arguments.has(option) && !fits()) {
      throw InputError(fmt::format("{} {} is another puzzle", option.name, arguments.required(option)));
    }
  };
  require(graph_option, [&] { return !puzzle.shape() && given.puzzle(shape).graph() == puzzle.graph(); });
  require(shape_option, [&] { return puzzle.shape() == shape; });
  require(topology_option, [&] { return puzzle.shape() && given.topology() == puzzle.topology(); });
  require(metric_option, [&] { return metric_from(arguments) == puzzle.metric(); });
  require(goal_option, [&] { return given.goal(shape) == puzzle.goal(); });
}

GivenPositions positions_for_table(const Arguments& arguments, const Puzzle& puzzle) {
  try {
    GivenPositions given(arguments, puzzle.shape().value_or(Shape{1, puzzle.cells()}));
    require_options_fit(arguments, given, puzzle);
    return given;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} (the table is for {})", error.what(), to_string(puzzle)));
  }
}

std::string solve_from_table(const Arguments& arguments, const SolutionFormatter& format) {
  DistanceTable table(arguments.required(table_option));
  const GivenPositions given = positions_for_table(arguments, table.puzzle());
  std::string text;
  for (const WrittenPosition& written : given.all()) {
    text += format({table.puzzle(), written, table.solve(written.position)});
  }
  return text;
}

std::string solve_from_cache(const Arguments& arguments, const SolutionFormatter& format) {
  const GivenPositions given(arguments);
  // All shapes come first, so that no table is built if the options do not suit one.
  std::map<std::string, CachedTable> tables;
  for (const auto& [position, shape, line] : given.all()) {
    if (!tables.contains(to_string(shape))) {
      tables.try_emplace(to_string(shape), given.puzzle(shape), arguments.has(quiet_option));
    }
  }
  std::string text;
  for (const WrittenPosition& written : given.all()) {
    CachedTable& table = tables.at(to_string(written.shape));
    text += format({table.puzzle(), written, table.solve(written.position)});
  }
  return text;
}

ExitStatus run_solve(const Arguments& arguments) {
  const bool json =
      arguments.choice<bool>(solution_format_option, {{"text", false}, {"table", false}, {"json", true}});
  const auto notation =
      arguments.choice<Notation>(notation_option, {{"tile", Notation::tile}, {"blank", Notation::blank}});
  const auto format = [&](const SolvedPosition& solved) {
    return json ? format_solution_json(solved, notation) : format_solution_text(solved, notation);
  };
  try {
    print(arguments.has(table_option) ? solve_from_table(arguments, format)
                                      : solve_from_cache(arguments, format));
  } catch (const BuildStopped&) {
    print_note("stopped before the table was built");
    return ExitStatus::resumable;
  }
  return ExitStatus::answered;
}

}  // namespace

Command solve_command() {
  return {
      .name = "solve",
      .summary = "Give the distance of positions from the goal, and the fewest moves that solve them",
      .examples = {"tilecensus solve '8 6 7/2 5 4/3 0 1'",
                   "tilecensus solve --file boards.txt --metric mtm --notation blank --format json",
                   "tilecensus solve --file hard.txt --table 2x7.table    (from run 2x7 --save-table)"},
      .options =
          joined({position_options(),
                  {metric_option, table_option, notation_option, solution_format_option, quiet_option}}),
      .run = run_solve,
  };
}

}  // namespace tilecensus::tools
