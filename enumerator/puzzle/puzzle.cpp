#include "tilecensus/puzzle.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

Shape within_limits(Shape shape) {
  if (shape.rows == 0 || shape.columns == 0) {
    throw InputError(
        fmt::format("board {} has no cells: it needs at least 1 row and 1 column", to_string(shape)));
  }
  if (std::max(shape.rows, shape.columns) > max_puzzle_cells || shape.cells() > max_puzzle_cells) {
    throw InputError(
        fmt::format("board {} is too large: one of more than {} cells cannot be searched or wrapped",
                    to_string(shape), max_puzzle_cells));
  }
  return shape;
}

Graph playable(Graph graph) {
  if (graph.cells() == 0 || graph.cells() > max_puzzle_cells) {
    throw InputError(
        fmt::format("the graph has {} vertices: it must have 1 to {}", graph.cells(), max_puzzle_cells));
  }
  const auto distances = graph.distances_from(graph.cells() - 1);
  if (const Cell cell = index_in(distances, std::nullopt); cell < graph.cells()) {
    throw InputError(fmt::format(
        "the graph is not connected: the blank on the last vertex cannot reach vertex {} (counting from 1)",
        cell + 1));
  }
  return graph;
}

/// On a flat board, each single step extended as far as it runs straight.
std::vector<Move> multi_tile_moves(Cell blank, const Graph& graph, Shape shape) {
  std::vector<Move> moves;
  for (const Cell neighbour : graph.neighbours(blank)) {
    const bool along_row = neighbour / shape.columns == blank / shape.columns;
    const auto in_line = [&](Cell cell) {
      return cell < shape.cells() && (!along_row || cell / shape.columns == blank / shape.columns);
    };
    // A step back wraps round, and so does a cell before the first: it lands far past the last.
    const Cell step = neighbour - blank;
    Move move;
    for (Cell cell = neighbour; in_line(cell); cell += step) {
      move.push_back(cell);
      moves.push_back(move);
    }
  }
  return moves;
}

template <typename Value>
std::optional<Value> find_value(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Value>(found - names.begin()));
}

}  // namespace

Puzzle::Puzzle(Shape shape, Topology topology, Metric metric)
    : Puzzle(Graph::of_board(within_limits(shape), topology)) {
  shape_ = shape;
  topology_ = topology;
  metric_ = metric;
  if (metric == Metric::multi_tile) {
    if (topology != Topology::plane) {
      throw InputError(
          fmt::format("the multi-tile metric needs a flat board, not a {}", to_string(topology)));
    }
    moves_ = transformed(indices_below(cells()),
                         [&](Cell blank) { return multi_tile_moves(blank, graph_, shape); });
  }
}

Puzzle::Puzzle(Graph graph) : graph_(playable(std::move(graph))), goal_(Position::ordered(graph_.cells())) {
  for (Cell blank = 0; blank < cells(); ++blank) {
    moves_.push_back(transformed(graph_.neighbours(blank), [](Cell neighbour) { return Move{neighbour}; }));
  }
}

Puzzle Puzzle::with_goal(Position goal) const {
  if (goal.cells() != cells()) {
    throw InputError(fmt::format("the goal has {} cells but the puzzle has {}", goal.cells(), cells()));
  }
  Puzzle puzzle = *this;
  puzzle.goal_ = std::move(goal);
  return puzzle;
}

std::string Puzzle::format(const Position& position) const {
  return to_string(position, written_shape().columns);
}

bool is_searchable(const Puzzle& puzzle) {
  return puzzle.cells() <= (puzzle.goal().has_alike_tiles() ? max_cells : max_searched_cells);
}

void require_searchable(const Puzzle& puzzle) {
  if (!is_searchable(puzzle)) {
    const bool is_alike = puzzle.goal().has_alike_tiles();
    throw InputError(fmt::format(
        "the puzzle has {} cells, and the limit is {} cells{}: 'run --max-depth N' counts its first depths",
        puzzle.cells(), is_alike ? max_cells : max_searched_cells, is_alike ? " with alike tiles" : ""));
  }
}

Position after(Position position, const Move& move) {
  for (const Cell cell : move) {
    position.exchange(position.blank(), cell);
  }
  return position;
}

std::string to_string(Topology topology) {
  return std::string(topology_names.at(static_cast<std::size_t>(topology)));
}

std::string to_string(Metric metric) {
  return std::string(metric_names.at(static_cast<std::size_t>(metric)));
}

std::optional<Topology> find_topology(std::string_view name) {
  return find_value<Topology>(topology_names, name);
}

std::optional<Metric> find_metric(std::string_view name) {
  return find_value<Metric>(metric_names, name);
}

std::string to_string(const Puzzle& puzzle) {
  std::string board;
  if (const auto shape = puzzle.shape()) {
    board = fmt::format("{} {}", to_string(*shape), to_string(puzzle.topology()));
  } else if (const auto box = puzzle.graph().box()) {
    board = to_string(*box) + " box";
  } else {
    board = fmt::format("graph of {} vertices", puzzle.cells());
    for (const auto& [first, second] : puzzle.graph().edges()) {
      board += fmt::format(" {}-{}", first + 1, second + 1);
    }
  }
  return fmt::format("{}, {}, {}goal {}", board, to_string(puzzle.metric()),
                     puzzle.goal().has_alike_tiles() ? "alike " : "", puzzle.format(puzzle.goal()));
}

std::string Puzzle::cell_name(Cell cell) const {
  if (const std::optional<Box> box = graph_.box()) {
    const std::size_t row = cell / box->columns;
    return fmt::format("{},{},{}", row / box->rows + 1, row % box->rows + 1, cell % box->columns + 1);
  }
  if (!shape_) {
    return std::to_string(cell + 1);
  }
  return fmt::format("{},{}", cell / shape_->columns + 1, cell % shape_->columns + 1);
}

std::string short_name(const Puzzle& puzzle) {
  const std::string description = to_string(puzzle);
  const std::string digest = fmt::format("{:08x}", XXH32(description.data(), description.size(), 0));
  const std::optional<Shape> shape = puzzle.shape();
  const std::optional<Box> box = puzzle.graph().box();
  if (!shape && !box) {
    return "graph-" + digest;
  }
  std::string name = box ? to_string(*box) : to_string(puzzle.written_shape());
  if (puzzle.topology() != Topology::plane) {
    name += '-' + to_string(puzzle.topology());
  }
  if (puzzle.metric() != Metric::single_tile) {
    name += '-' + to_string(puzzle.metric());
  }
  const Position& goal = puzzle.goal();
  if (goal.has_alike_tiles()) {
    name += "-alike-" + digest;
  } else if (goal != Position::ordered(goal.cells(), goal.blank())) {
    name += "-goal-" + digest;
  } else if (goal != Position::ordered(goal.cells())) {
    name += "-blank-" + puzzle.cell_name(goal.blank());
  }
  std::ranges::replace(name, ',', '-');
  return name;
}

}  // namespace tilecensus
