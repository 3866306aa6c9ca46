#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilecensus/graph.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus {

/// The most cells of any puzzle.
inline constexpr std::size_t max_puzzle_cells = 64;
/// Not the most cells of a puzzle, but the limit of distance tables, of the block engine with alike tiles,
/// and of every method for components other than `group` with tiles that all differ.
inline constexpr std::size_t max_cells = 16;
/// If its tiles all differ, a puzzle may have this many for the block engine, and so for a complete search.
inline constexpr std::size_t max_searched_cells = 18;
/// A flat board in the single-tile metric may have this many, for the Solver.
inline constexpr std::size_t max_solved_cells = 25;

/// What counts as one move. Files store the values, so a new one goes last.
enum class Metric {
  single_tile,  ///< one tile slides
  multi_tile,   ///< any number of tiles slide along one row or column; flat boards only
};
/// By value, as options, input and stored files spell them.
inline constexpr auto metric_names = std::to_array<std::string_view>({"stm", "mtm"});

/// The cells that the blank passes through in one move, in order. It ends on the last.
using Move = std::vector<Cell>;

/// Cells, a goal, and for each cell of the blank a list of moves. Every move can be undone by one move.
class Puzzle {
 public:
  /// A board whose goal has the blank last. Throws InputError past a limit.
  explicit Puzzle(Shape shape, Topology topology = Topology::plane, Metric metric = Metric::single_tile);
  /// A connected graph whose goal has the blank on the last vertex. Throws InputError otherwise.
  explicit Puzzle(Graph graph);

  /// The same puzzle with another goal, which may have alike tiles. Throws InputError if the goal has another
  /// size.
  [[nodiscard]] Puzzle with_goal(Position goal) const;

  [[nodiscard]] std::size_t cells() const { return graph_.cells(); }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Position& goal() const { return goal_; }
  [[nodiscard]] std::span<const Move> moves(Cell blank) const { return moves_[blank]; }
  /// Nothing for a puzzle on a graph, such as a box.
  [[nodiscard]] std::optional<Shape> shape() const { return shape_; }
  /// The rows in which a position is written.
  [[nodiscard]] Shape written_shape() const { return shape_.value_or(graph_.written_shape()); }
  [[nodiscard]] Topology topology() const { return topology_; }
  [[nodiscard]] Metric metric() const { return metric_; }

  /// A position in this puzzle's rows: "1 2 3/4 5 0". A graph has one row.
  [[nodiscard]] std::string format(const Position& position) const;
  /// A cell as people count, from 1: its row and column on a board ("2,3"), its layer too in a box
  /// ("1,2,3"), or its vertex ("7").
  [[nodiscard]] std::string cell_name(Cell cell) const;

  bool operator==(const Puzzle&) const = default;

 private:
  Graph graph_;
  Position goal_;
  std::vector<std::vector<Move>> moves_;
  std::optional<Shape> shape_;
  Topology topology_ = Topology::plane;
  Metric metric_ = Metric::single_tile;
};

/// Whether the block engine takes the puzzle: up to max_searched_cells, or max_cells with alike tiles.
bool is_searchable(const Puzzle& puzzle);
/// Throws InputError unless it does.
void require_searchable(const Puzzle& puzzle);

/// The position after the blank has made a move.
Position after(Position position, const Move& move);

/// The entry of topology_names or metric_names.
std::string to_string(Topology topology);
std::string to_string(Metric metric);
/// The reverse; nothing for any other text.
std::optional<Topology> find_topology(std::string_view name);
std::optional<Metric> find_metric(std::string_view name);

/// One line that tells puzzles apart: "2x3 plane, stm, goal 1 2 3/4 5 0".
std::string to_string(const Puzzle& puzzle);
/// A name for a file, which says only what is unusual: "4x4", "3x4-torus-blank-1-2" or "graph-5f0a91c3".
std::string short_name(const Puzzle& puzzle);

}  // namespace tilecensus
