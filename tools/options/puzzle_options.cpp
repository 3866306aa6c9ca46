#include "tools/options/puzzle_options.hpp"

#include <fmt/format.h>

#include "tilecensus/errors.hpp"
#include "tilecensus/text.hpp"
#include "tools/output/console.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::size_t graph_file_limit = 1 << 20;

/// A row, a column or a vertex, from the user's count from 1 to ours from 0.
std::optional<std::size_t> parse_ordinal(std::string_view text, std::size_t count) {
  const auto ordinal = parse_number(replaced(text, ' ', ""));
  return ordinal && *ordinal >= 1 && *ordinal <= count ? std::optional(*ordinal - 1) : std::nullopt;
}

/// "2,3".
std::optional<Cell> parse_cell(const std::string& text, Shape shape) {
  const std::size_t comma = text.find(',');
  const auto row = parse_ordinal(text.substr(0, comma), shape.rows);
  const auto column = parse_ordinal(text.substr(comma + 1), shape.columns);
  return comma != std::string::npos && row && column ? std::optional(*row * shape.columns + *column)
                                                     : std::nullopt;
}

bool reads_alike_tiles(const std::function<bool(Tiles)>& read) {
  try {
    return read(Tiles::alike);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Position goal_from(const Arguments& arguments, Shape shape, bool is_on_graph, Tiles tiles) {
  const auto parse_blank = [&](const std::string& text) {
    return is_on_graph ? parse_ordinal(text, shape.cells()) : parse_cell(text, shape);
  };
  const std::string expected = is_on_graph
                                   ? fmt::format("a vertex from 1 to {}", shape.cells())
                                   : fmt::format("ROW,COLUMN from 1,1 to {},{}", shape.rows, shape.columns);
  const std::optional<Cell> blank = arguments.parsed(blank_option, parse_blank, expected);
  Position goal = Position::ordered(shape.cells(), blank.value_or(shape.cells() - 1));
  if (const std::optional<std::string> text = arguments.text(goal_option)) {
    read_or_suggest_alike(tiles, [&](Tiles allowed) {
      goal = parse_goal(*text, shape, allowed);
      return goal.has_alike_tiles();
    });
  }
  return goal;
}

void read_or_suggest_alike(Tiles tiles, const std::function<bool(Tiles)>& read) {
  try {
    read(tiles);
  } catch (const InputError& error) {
    if (tiles == Tiles::distinct && reads_alike_tiles(read)) {
      throw InputError(fmt::format("{}; with --alike, tiles may repeat", error.what()));
    }
    throw;
  }
}

Graph graph_from(const Arguments& arguments) {
  arguments.refuse_both(board_option, graph_option);
  arguments.refuse_both(topology_option, graph_option);
  if (arguments.choice<Metric>(metric_option, metric_names) == Metric::multi_tile) {
    throw InputError("the multi-tile metric needs a flat board, not a graph");
  }
  const std::string path = arguments.required(graph_option);
  // A launcher gives standard input to rank 0 alone.
  const Cluster& cluster = arguments.cluster;
  std::string text = path != "-" || cluster.rank() == 0 ? read_input_file(path, graph_file_limit) : "";
  if (path == "-") {
    text = cluster.broadcast(text);
  }
  try {
    return read_graph(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

Puzzle board_from(const Arguments& arguments) {
  if (arguments.has(alike_option) && !arguments.has(goal_option)) {
    throw InputError("--alike needs a --goal that shows the alike tiles, such as '1 1 1/2 2 0'");
  }
  if (arguments.has(graph_option)) {
    return Puzzle(graph_from(arguments));
  }
  return Puzzle(parse_shape(arguments.required(board_option)),
                arguments.choice<Topology>(topology_option, topology_names).value_or(Topology::plane),
                arguments.choice<Metric>(metric_option, metric_names).value_or(Metric::single_tile));
}

Puzzle puzzle_from(const Arguments& arguments) {
  arguments.refuse_both(goal_option, blank_option);
  const Puzzle board = board_from(arguments);
  const Shape shape = board.shape().value_or(Shape{1, board.cells()});
  return board.with_goal(goal_from(arguments, shape, !board.shape(), tiles_from(arguments)));
}

}  // namespace tilecensus::tools
