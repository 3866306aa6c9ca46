#include "tools/options/puzzle_options.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <sstream>

#include "tilecensus/errors.hpp"
#include "tilecensus/text.hpp"
#include "tools/output/console.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::size_t graph_file_limit = 1 << 20;

/// "7", "2,3" or "1,2,3": a number from 1 along each side.
std::optional<Cell> parse_cell(const std::string& text, const std::vector<std::size_t>& sides) {
  std::istringstream parts(replaced(text, ' ', "") + ',');
  Cell cell = 0;
  for (const std::size_t side : sides) {
    std::string part;
    std::getline(parts, part, ',');
    const std::uint64_t ordinal = parse_number(part).value_or(0);
    if (ordinal < 1 || ordinal > side) {
      return std::nullopt;
    }
    cell = cell * side + ordinal - 1;
  }
  return parts.peek() == EOF ? std::optional(cell) : std::nullopt;
}

bool reads_alike_tiles(const std::function<bool(Tiles)>& read) {
  try {
    return read(Tiles::alike);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Position goal_from(const Arguments& arguments, Shape shape, bool is_on_graph, Tiles tiles,
                   std::optional<Box> box) {
  std::vector sides{shape.rows, shape.columns};
  std::string expected = "ROW,COLUMN from 1,1";
  if (box) {
    sides = {box->layers, box->rows, box->columns};
    expected = "LAYER,ROW,COLUMN from 1,1,1";
  } else if (is_on_graph) {
    sides = {shape.cells()};
    expected = "a vertex from 1";
  }
  if (box && arguments.word(goal_option) == "snail") {
    throw InputError("a box has no snail: give --goal last, first or a position");
  }
  expected += fmt::format(" to {}", fmt::join(sides, ","));
  const auto parse_blank = [&](const std::string& text) { return parse_cell(text, sides); };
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

std::optional<Graph> box_from(const Arguments& arguments, const Option& option) {
  const std::optional<Box> box = parse_box(arguments.text(option).value_or(""));
  if (box && (arguments.word(topology_option, "plane") != "plane" ||
              arguments.choice<Metric>(metric_option, metric_names) == Metric::multi_tile)) {
    throw InputError("a box does not wrap, and each move slides one tile: give no --topology or --metric");
  }
  return box ? std::optional(Graph::of_box(*box)) : std::nullopt;
}

Puzzle board_from(const Arguments& arguments) {
  if (arguments.has(alike_option) && !arguments.has(goal_option)) {
    throw InputError("--alike needs a --goal that shows the alike tiles, such as '1 1 1/2 2 0'");
  }
  if (arguments.has(graph_option)) {
    return Puzzle(graph_from(arguments));
  }
  if (const std::optional<Graph> box = box_from(arguments, board_option)) {
    return Puzzle(*box);
  }
  return Puzzle(parse_shape(arguments.required(board_option)),
                arguments.choice<Topology>(topology_option, topology_names).value_or(Topology::plane),
                arguments.choice<Metric>(metric_option, metric_names).value_or(Metric::single_tile));
}

Puzzle puzzle_from(const Arguments& arguments) {
  arguments.refuse_both(goal_option, blank_option);
  const Puzzle board = board_from(arguments);
  return board.with_goal(goal_from(arguments, board.written_shape(), !board.shape(), tiles_from(arguments),
                                   board.graph().box()));
}

}  // namespace tilecensus::tools
