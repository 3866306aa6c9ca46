#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "tools/commands/answer_loop.hpp"
#include "tools/commands/commands.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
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

using PrintAnswer = std::function<void(const GivenPosition&, const Answer&)>;

std::optional<std::filesystem::path> cache_folder() {
  for (const auto& [variable, folder] :
       {std::pair("XDG_CACHE_HOME", "tilecensus"), {"HOME", ".cache/tilecensus"}}) {
    // The XDG rules ignore a path that is empty or relative.
    if (const char* const value = std::getenv(variable); value != nullptr && *value == '/') {
      return std::filesystem::path(value) / folder;
    }
  }
  return std::nullopt;
}

void require_solver(GivenPuzzle& given) {
  try {
    require_within_solver_limits(given.puzzle());
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}{}", error.what(), given.is_flat() ? "; --quick gives some solution" : ""));
  }
}

void solve_optimally(const Arguments& arguments, AnswerLoop& loop, const PrintAnswer& print_answer) {
  const SearchOptions resources = search_options_from(arguments);
  ProgressDisplay display(arguments.has(quiet_option));
  SolverQueue queue({.cache_dir = cache_folder(),
                     .threads = resources.threads,
                     .memory_bytes = resources.memory_bytes,
                     .on_note = [&](const std::string& note) { display.note(note); },
                     .on_progress = [&](const SolverProgress& progress) { display.show(progress); },
                     .stop = loop.stop()},
                    arguments.text(table_option));
  const auto add = [&](const GivenPosition& given) {
    queue.add(given.puzzle->puzzle(), given.position, [&, given](const Answer& answer) {
      display.clear();
      print_answer(given, answer);
    });
  };
  loop.run(queue.table_puzzle(), require_solver, add, [&] { queue.finish(); });
}

void solve_quickly(AnswerLoop& loop, const PrintAnswer& print_answer) {
  const auto check = [](const GivenPuzzle& puzzle) {
    if (!puzzle.is_flat()) {
      throw InputError("--quick needs a flat board, not a wrapped one or a graph");
    }
    quick_solution(puzzle.goal, puzzle.shape, puzzle.goal);  // It refuses a board that is too large.
  };
  loop.run(std::nullopt, check, [&](const GivenPosition& given) {
    const GivenPuzzle& puzzle = *given.puzzle;
    std::optional<Solution> solution =
        quick_solution(given.position, puzzle.shape, puzzle.goal, puzzle.metric);
    print_answer(given, {solution.has_value(), std::move(solution)});
  });
}

ExitStatus run_solve(const Arguments& arguments) {
  using enum SolutionFormat;
  for (const Option& option : {table_option, threads_option, memory_option}) {
    refuse_both(arguments, quick_option, option);
  }
  const SolutionStyle style{
      arguments.choice<SolutionFormat>(solution_format_option,
                                       {{"text", text}, {"table", text}, {"csv", csv}, {"json", json}}),
      arguments.choice<std::string_view>(notation_option, {{"tile", "tile"}, {"blank", "blank"}}),
      arguments.has(quick_option)};
  AnswerLoop loop(arguments);
  bool is_first = true;
  const auto print_answer = [&](const GivenPosition& given, const Answer& answer) {
    const AnswerKind if_solvable = answer.solution ? AnswerKind::solvable : AnswerKind::stopped;
    loop.print(given, answer.solvable ? if_solvable : AnswerKind::unsolvable,
               format_answer(given, answer, style, std::exchange(is_first, false)));
    loop.flush();  // The next answer may take days.
  };
  if (style.is_quick) {
    solve_quickly(loop, print_answer);
  } else {
    solve_optimally(arguments, loop, print_answer);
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
