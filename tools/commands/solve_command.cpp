#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "tilecensus/solver.hpp"
#include "tools/commands/answer_loop.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/working.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/json.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/progress_display.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option table_option{"--table", "FILE", "Read the distances from a table of run --save-table"};
constexpr Option quick_option{"--quick", "", "Any solution, at once, on a flat board of up to 100x100"};
constexpr Option boards_option{"--explain", "", "Draw the board after each move"};
constexpr Option notation_option{"--notation", "NAME",
                                 "tile (default) or blank: whose direction the letters give"};
constexpr Option solution_format_option{"--format", "NAME",
                                        "text (default), csv, or json: one object a line"};

enum class SolutionFormat { text, csv, json };

struct SolutionStyle {
  SolutionFormat format;
  std::string notation;  ///< "tile" or "blank": whose direction a letter names
  bool is_quick;         ///< then a solution need not be a shortest one, and there is no lower bound
  bool explains;
};

/// The direction of the blank: U, L, D or R. Where a step within the board and one across a seam join the
/// same cells, it is the former.
char direction_of(Cell from, Cell to, Shape shape, Topology topology) {
  const std::size_t column = from % shape.columns;
  if (to + shape.columns == from || from + shape.columns == to) {
    return to < from ? 'U' : 'D';
  }
  if (topology == Topology::torus && column == to % shape.columns) {
    return to < from ? 'D' : 'U';
  }
  if ((to + 1 == from && column > 0) || (from + 1 == to && column + 1 < shape.columns)) {
    return to < from ? 'L' : 'R';
  }
  return column == 0 ? 'L' : 'R';
}

/// "U L2 D": a count follows the letter if several tiles slide.
std::string solution_letters(const GivenPosition& given, const Solution& solution,
                             std::string_view notation) {
  constexpr std::string_view directions = "ULDR";
  const std::string_view letters = notation == "blank" ? directions : "DRUL";
  std::string text;
  Cell blank = given.position.blank();
  for (const Move& move : solution) {
    text += text.empty() ? "" : " ";
    text += letters[directions.find(
        direction_of(blank, move.front(), given.puzzle->shape, given.puzzle->topology))];
    text += move.size() > 1 ? std::to_string(move.size()) : "";
    blank = move.back();
  }
  return text;
}

/// For each move, the tile that is pushed. Any tiles between it and the blank slide with it.
std::string solution_tiles(Position position, const Solution& solution, std::string_view separator) {
  std::string text;
  for (const Move& move : solution) {
    text += text.empty() ? "" : separator;
    text += std::to_string(number(position[move.back()]));
    position = after(std::move(position), move);
  }
  return text;
}

/// UTF-8 text, with JSON's escape in place of each control character, line separator and paragraph separator.
std::string without_controls(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(text[index]); };
    if (byte(0) < 0x20 || byte(0) == 0x7f) {
      line += fmt::format("\\u{:04x}", byte(0));
    } else if (text >= "\u0080" && text < "\u00a0") {
      line += fmt::format("\\u{:04x}", byte(1));
      text.remove_prefix(1);
    } else if (text.starts_with("\u2028") || text.starts_with("\u2029")) {
      line += text.starts_with("\u2028") ? "\\u2028" : "\\u2029";
      text.remove_prefix(2);
    } else {
      line += text.front();
    }
    text.remove_prefix(1);
  }
  return line;
}

/// An apostrophe keeps a spreadsheet from running a user's text as a formula, and quotes keep a reader from
/// taking it for a comment.
std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@") == text.find_first_not_of(' ');
  const std::string field = (is_formula ? "'" : "") + replaced(text, '"', "\"\"");
  const bool is_plain =
      field.find_first_of(",;\"#%") == std::string::npos && field.find("//") == std::string::npos;
  return is_plain ? field : '"' + field + '"';
}

/// The board after each of the first moves, with the pushed tile marked. Or why there is no solution.
Picture answer_picture(const GivenPosition& given, const Answer& answer, const SolutionStyle& style,
                       std::size_t most_moves) {
  if (!answer.solution) {
    return verdict_picture(given);
  }
  const Solution& solution = *answer.solution;
  Picture picture = picture_for(
      given,
      fmt::format("A {} solution, of length {}{}", style.is_quick ? "quick" : "shortest", solution.size(),
                  solution.size() > most_moves ? fmt::format(": its first {} moves", most_moves) : ""));
  picture.positions.push_back({given.position, {"Start"}});
  for (std::size_t index = 0; index < std::min(most_moves, solution.size()); ++index) {
    const Move& move = solution[index];
    const Position& before = picture.positions.back().position;
    const Cell pushed_to = move.size() > 1 ? move[move.size() - 2] : before.blank();
    picture.positions.push_back({after(before, move),
                                 {fmt::format("{}: tile {}", index + 1, number(before[move.back()]))},
                                 pushed_to});
  }
  return picture;
}

std::string answer_text(const GivenPosition& given, const Answer& answer, const SolutionStyle& style) {
  GivenPuzzle& puzzle = *given.puzzle;
  const std::optional<Solution>& solution = answer.solution;
  std::string text = to_string(given.position, puzzle.shape.columns);
  if (!answer.solvable) {
    text += ": unsolvable\n";
  } else if (!solution) {
    text += fmt::format(": stopped; the distance is at least {}\n", answer.lower_bound);
  } else if (style.is_quick) {
    text += fmt::format(": quick solution of length {}, perhaps not the shortest\n", solution->size());
  } else {
    text += fmt::format(": distance {}\n", solution->size());
  }
  if (!given.id.empty()) {
    text += fmt::format("  Id: {}\n", without_controls(given.id));
  }
  text += fmt::format("  Puzzle: {}\n", puzzle_name(puzzle));
  if (!answer.solvable) {
    text += indented(reasons_for(given));
  }
  if (solution && !solution->empty()) {
    text += fmt::format("  Tiles: {}\n", solution_tiles(given.position, *solution, " "));
    if (!puzzle.graph) {
      text += fmt::format("  Moves (the {}'s direction): {}\n", style.notation,
                          solution_letters(given, *solution, style.notation));
    }
  }
  if (style.explains && puzzle.shape.cells() > max_drawn_cells) {
    text += fmt::format("  Boards of over {} cells are not drawn.\n", max_drawn_cells);
  } else if (style.explains && (solution || !answer.solvable)) {
    text += '\n' + to_grids(answer_picture(given, answer, style, SIZE_MAX)) + '\n';
  }
  return text;
}

using Field = std::pair<std::string_view, std::string>;

/// Each value as CSV or JSON spells it. To build a JSON object would take longer than to solve from a table.
auto answer_fields(const GivenPosition& given, const Answer& answer, const SolutionStyle& style) {
  const PuzzleFacts& puzzle = *given.puzzle;
  const std::optional<Solution>& solution = answer.solution;
  const bool is_json = style.format == SolutionFormat::json;
  const std::string null = is_json ? "null" : "";
  const auto text = [&](const std::string& plain) { return is_json ? '"' + plain + '"' : plain; };
  const std::string length = solution ? std::to_string(solution->size()) : null;
  const std::string tiles = solution ? solution_tiles(given.position, *solution, is_json ? "," : " ") : null;
  const std::optional<std::string> board = board_name(puzzle);
  return std::to_array<Field>(
      {{"id", given.id.empty() ? null
              : is_json        ? without_controls(on_one_line(given.id))
                               : csv_text(without_controls(given.id))},
       {"line", std::to_string(given.line)},
       {"position", text(to_string(given.position, puzzle.shape.columns))},
       {"solvable", fmt::to_string(answer.solvable)},
       {"optimal", solution ? fmt::to_string(!style.is_quick) : null},
       {"distance", style.is_quick ? null : length},
       {"length", length},
       {"lower_bound", answer.solvable && !style.is_quick ? std::to_string(answer.lower_bound) : null},
       {"tiles", solution && is_json ? '[' + tiles + ']' : tiles},
       {"moves", solution && !puzzle.graph ? text(solution_letters(given, *solution, style.notation)) : null},
       {"notation", text(style.notation)},
       {"board", board ? text(*board) : null},
       {"topology", puzzle.graph ? null : text(to_string(puzzle.topology))},
       {"metric", text(to_string(puzzle.metric))},
       {"goal", text(to_string(puzzle.goal, puzzle.shape.columns))}});
}

/// CSV has its heading before the first answer.
std::string format_answer(const GivenPosition& given, const Answer& answer, const SolutionStyle& style,
                          bool is_first) {
  if (style.format == SolutionFormat::text) {
    return answer_text(given, answer, style);
  }
  const bool is_json = style.format == SolutionFormat::json;
  std::string heading;
  std::string line;
  for (const auto& [name, value] : answer_fields(given, answer, style)) {
    if (is_json) {
      line.append(",\"").append(name).append("\":").append(value);
    } else {
      heading.append(",").append(name);
      line.append(",").append(value);
    }
  }
  if (!is_json) {
    return (is_first ? heading.substr(1) + '\n' : "") + line.substr(1) + '\n';
  }
  line.front() = '{';
  if (!answer.solvable) {
    line += ",\"reason\":" + on_one_line(fmt::format("{}", fmt::join(reasons_for(given), " ")));
  }
  if (!board_name(*given.puzzle)) {
    line += ",\"graph\":" + on_one_line(puzzle_json(given.puzzle->puzzle()).at("graph"));
  }
  return line + (given.puzzle->goal.has_alike_tiles() ? ",\"alike\":true}\n" : "}\n");
}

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
  const auto queue =
      make_solver_queue({.cache_dir = cache_folder(),
                         .threads = resources.threads,
                         .memory_bytes = resources.memory_bytes,
                         .on_note = [&](const std::string& note) { display.note(note); },
                         .on_progress = [&](const SolverProgress& progress) { display.show(progress); },
                         .stop = loop.stop()},
                        arguments.text(table_option));
  const auto add = [&](const GivenPosition& given) {
    queue->add(given.puzzle->puzzle(), given.position, [&, given](const Answer& answer) {
      display.clear();
      print_answer(given, answer);
    });
  };
  loop.run(queue->table_puzzle(), require_solver, add, [&] { queue->finish(); });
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
  for (const Option& option : {table_option, threads_option, memory_option}) {
    arguments.refuse_both(quick_option, option);
  }
  const SolutionStyle style{
      arguments.choice<SolutionFormat>(solution_format_option).value_or(SolutionFormat::text),
      notation_option.choices().at(arguments.choice<std::size_t>(notation_option).value_or(0)),
      arguments.has(quick_option), arguments.has(boards_option)};
  if (style.explains && style.format != SolutionFormat::text) {
    throw InputError("--explain draws boards, so it needs --format text");
  }
  AnswerLoop loop(arguments);
  bool is_first = true;
  const auto print_answer = [&](const GivenPosition& given, const Answer& answer) {
    const AnswerKind if_solvable = answer.solution ? AnswerKind::solvable : AnswerKind::stopped;
    loop.print(given, answer.solvable ? if_solvable : AnswerKind::unsolvable,
               format_answer(given, answer, style, std::exchange(is_first, false)));
    loop.flush();  // The next answer may take days.
    if (const auto file = arguments.text(svg_option); file && (answer.solution || !answer.solvable)) {
      constexpr std::size_t most_moves_drawn = 300;
      save_picture(*file, to_svg(answer_picture(given, answer, style, most_moves_drawn)));
    }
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
      .options = joined(
          {position_options(),
           {metric_option, table_option, quick_option, threads_option, memory_option, time_limit_option,
            notation_option, boards_option, svg_option, solution_format_option, quiet_option}}),
      .run = run_solve,
  };
}

}  // namespace tilecensus::tools
