#include "tools/position_options.hpp"

#include <algorithm>

#include "enumerator/puzzle/text_forms.hpp"
#include "enumerator/puzzle/text_lines.hpp"
#include "tilecensus/errors.hpp"
#include "tools/console.hpp"
#include "tools/puzzle_options.hpp"

namespace tilecensus::tools {
namespace {

/// Room for the largest board, also as UTF-16 or indented JSON.
constexpr std::size_t position_file_limit = std::size_t{32} << 20U;

std::string position_text(const Arguments& arguments) {
  if (arguments.has(position_option) == arguments.has(file_option)) {
    throw InputError("give either a POSITION, such as '1 2 3/4 5 6/7 8 0', or --file");
  }
  if (const std::optional<std::string> path = arguments.text(file_option)) {
    if (path == "-" && arguments.text(graph_option) == "-") {
      throw InputError("--file and --graph cannot both be standard input");
    }
    return read_input_file(*path, position_file_limit);
  }
  // Quoted arguments are rows or positions. Without quotes, the shell has cut one line into words.
  const std::vector<std::string> words = arguments.all(position_option);
  const bool quoted =
      std::ranges::all_of(words, [](const std::string& word) { return has_any_of(word, " "); });
  std::string text;
  for (const std::string& word : words) {
    text += word + (quoted ? '\n' : ' ');
  }
  return text;
}

}  // namespace

std::vector<Option> position_options() {
  return {position_option, file_option, shape_option, goal_option, topology_option, graph_option};
}

GivenPositions::GivenPositions(const Arguments& arguments, std::optional<Shape> usual_shape)
    : goal_(arguments.text(goal_option).value_or("last")),
      topology_(topology_from(arguments)),
      metric_(metric_from(arguments)) {
  const std::string text = position_text(arguments);
  std::optional<Shape> shape = usual_shape;
  if (arguments.has(graph_option)) {
    if (arguments.has(shape_option)) {
      throw InputError("give either --board or --graph, not both");
    }
    graph_ = board_from(arguments);
    shape = Shape{1, graph_->cells()};
  } else if (const std::optional<std::string> board = arguments.text(shape_option)) {
    shape = parse_shape(*board);
  }
  positions_ = read_positions(text, shape);
}

Position GivenPositions::goal(Shape shape) const {
  return parse_goal(goal_, shape);
}

Puzzle GivenPositions::puzzle(Shape shape) const {
  const Puzzle board = graph_ ? *graph_ : Puzzle(shape, topology_, metric_);
  return board.with_goal(goal(shape));
}

}  // namespace tilecensus::tools
