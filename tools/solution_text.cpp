#include "tools/solution_text.hpp"

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace tilecensus::tools {
namespace {

/// Opposite directions are two apart.
enum class Heading { up, left, down, right };

/// Where a step within the board and one across a seam join the same cells, it is the former.
Heading heading_of(Cell from, Cell to, Shape shape, Topology topology) {
  const std::size_t column = from % shape.columns;
  if (to + shape.columns == from) {
    return Heading::up;
  }
  if (from + shape.columns == to) {
    return Heading::down;
  }
  if (topology == Topology::torus && column == to % shape.columns) {
    return to < from ? Heading::down : Heading::up;
  }
  if (to + 1 == from && column > 0) {
    return Heading::left;
  }
  if (from + 1 == to && column + 1 < shape.columns) {
    return Heading::right;
  }
  return column == 0 ? Heading::left : Heading::right;
}

/// "U L2 D": a count follows the letter if several tiles slide.
std::string solution_letters(const SolvedPosition& solved, const Solution& solution, Notation notation) {
  const std::string_view letters = notation == Notation::blank ? "ULDR" : "DRUL";
  std::string text;
  Cell blank = solved.given.position.blank();
  for (const Move& move : solution) {
    const Heading heading = heading_of(blank, move.front(), solved.given.shape, solved.puzzle.topology());
    text += fmt::format("{}{}{}", text.empty() ? "" : " ", letters[static_cast<std::size_t>(heading)],
                        move.size() > 1 ? std::to_string(move.size()) : "");
    blank = move.back();
  }
  return text;
}

/// For each move, the tile that is pushed. Any tiles between it and the blank slide with it.
std::string solution_tiles(Position position, const Solution& solution, std::string_view separator) {
  std::string text;
  for (const Move& move : solution) {
    text += fmt::format("{}{}", text.empty() ? "" : separator, number(position[move.back()]));
    position = after(std::move(position), move);
  }
  return text;
}

std::string_view notation_name(Notation notation) {
  return notation == Notation::tile ? "tile" : "blank";
}

}  // namespace

std::string format_solution_text(const SolvedPosition& solved, Notation notation) {
  const auto& [puzzle, given, solution] = solved;
  const std::string position = puzzle.format(given.position);
  if (!solution) {
    return fmt::format("{}: unsolvable\n  Puzzle: {}\n", position, to_string(puzzle));
  }
  std::string text =
      fmt::format("{}: distance {}\n  Puzzle: {}\n", position, solution->size(), to_string(puzzle));
  if (!solution->empty()) {
    text += fmt::format("  Tiles: {}\n", solution_tiles(given.position, *solution, " "));
  }
  if (!solution->empty() && puzzle.shape()) {
    text += fmt::format("  Moves (the {}'s direction): {}\n", notation_name(notation),
                        solution_letters(solved, *solution, notation));
  }
  return text;
}

// No text of the user's goes into it, so nothing needs escaping.
std::string format_solution_json(const SolvedPosition& solved, Notation notation) {
  const auto& [puzzle, given, solution] = solved;
  const auto if_on_board = [on_board = puzzle.shape().has_value()](const std::string& text) {
    return on_board ? '"' + text + '"' : "null";
  };
  std::string text = fmt::format(
      R"({{"board":{},"topology":{},"metric":"{}","goal":"{}","position":"{}","line":{},"solvable":{},)",
      if_on_board(to_string(given.shape)), if_on_board(to_string(puzzle.topology())),
      to_string(puzzle.metric()), puzzle.format(puzzle.goal()), puzzle.format(given.position), given.line,
      solution.has_value());
  if (solution) {
    text += fmt::format(R"("distance":{},"tiles":[{}],"moves":{})", solution->size(),
                        solution_tiles(given.position, *solution, ","),
                        if_on_board(solution_letters(solved, *solution, notation)));
  } else {
    text += R"("distance":null,"tiles":null,"moves":null)";
  }
  return fmt::format("{},\"notation\":\"{}\"}}\n", text, notation_name(notation));
}

}  // namespace tilecensus::tools
