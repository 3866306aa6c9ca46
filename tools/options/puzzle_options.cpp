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
  const auto ordinal = parse_whole_number(text);
  if (!ordinal || *ordinal < 1 || *ordinal > count) {
    return std::nullopt;
  }
  return *ordinal - 1;
}

Cell parse_blank_cell(std::string text, std::optional<Shape> shape, std::size_t cells) {
  std::erase(text, ' ');
  if (!shape) {
    if (const auto vertex = parse_ordinal(text, cells)) {
      return *vertex;
    }
    throw InputError(fmt::format("--blank must be a vertex from 1 to {}, not '{}'", cells, text));
  }
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    const auto row = parse_ordinal(text.substr(0, comma), shape->rows);
    const auto column = parse_ordinal(text.substr(comma + 1), shape->columns);
    if (row && column) {
      return *row * shape->columns + *column;
    }
  }
  throw InputError(fmt::format("--blank must be ROW,COLUMN from 1,1 to {},{}, not '{}'", shape->rows,
                               shape->columns, text));
}

bool reads_alike_tiles(const std::function<bool(Tiles)>& read) {
  try {
    return read(Tiles::alike);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::vector<Option> puzzle_options() {
  return {board_option, topology_option, graph_option, metric_option,
          goal_option,  blank_option,    alike_option};
}

Topology topology_from(const Arguments& arguments) {
  return static_cast<Topology>(arguments.choice_index(topology_option, topology_names));
}

Metric metric_from(const Arguments& arguments) {
  return static_cast<Metric>(arguments.choice_index(metric_option, metric_names));
}

Tiles tiles_from(const Arguments& arguments) {
  return arguments.has(alike_option) ? Tiles::alike : Tiles::distinct;
}

Position goal_around_blank(const Arguments& arguments, std::optional<Shape> shape, std::size_t cells) {
  return Position::ordered(cells, parse_blank_cell(arguments.required(blank_option), shape, cells));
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

void refuse_both(const Arguments& arguments, const Option& first, const Option& second) {
  if (arguments.has(first) && arguments.has(second)) {
    throw InputError(fmt::format("give {} or {}, not both", first.name, second.name));
  }
}

Graph graph_from(const Arguments& arguments) {
  refuse_both(arguments, board_option, graph_option);
  refuse_both(arguments, topology_option, graph_option);
  if (metric_from(arguments) == Metric::multi_tile) {
    throw InputError("the multi-tile metric needs a flat board, not a graph");
  }
  const std::string path = arguments.required(graph_option);
  // A launcher gives standard input to rank 0 alone.
  const Cluster& cluster = arguments.cluster();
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
  return Puzzle(parse_shape(arguments.required(board_option)), topology_from(arguments),
                metric_from(arguments));
}

Puzzle puzzle_from(const Arguments& arguments) {
  refuse_both(arguments, goal_option, blank_option);
  Puzzle puzzle = board_from(arguments);
  if (const auto goal = arguments.text(goal_option)) {
    read_or_suggest_alike(tiles_from(arguments), [&](Tiles tiles) {
      puzzle = puzzle.with_goal(parse_goal(*goal, puzzle.shape().value_or(Shape{1, puzzle.cells()}), tiles));
      return puzzle.goal().has_alike_tiles();
    });
  } else if (arguments.has(blank_option)) {
    puzzle = puzzle.with_goal(goal_around_blank(arguments, puzzle.shape(), puzzle.cells()));
  }
  return puzzle;
}

}  // namespace tilecensus::tools
