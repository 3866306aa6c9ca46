#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tilecensus/position.hpp"

namespace tilecensus {

/// How a board's edges are joined. Files store the values, so a new one goes last.
enum class Topology {
  plane,
  cylinder,  ///< left edge to right edge
  torus,     ///< left to right, and top to bottom
  mobius,    ///< left to right, with the rows reversed
};
/// By value, as options, input and stored files spell them.
inline constexpr auto topology_names =
    std::to_array<std::string_view>({"plane", "cylinder", "torus", "mobius"});

using Edge = std::pair<Cell, Cell>;

/// A board in three dimensions. Its cells count row by row, one layer after another.
struct Box {
  std::size_t layers = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;

  bool operator==(const Box&) const = default;
};

/// "2x3x4".
std::string to_string(Box box);

/// The cells, and the pairs of them between which a tile can slide.
class Graph {
 public:
  /// Loops and repeated edges add nothing. Throws InputError for an edge that leaves the cells.
  Graph(std::size_t cells, const std::vector<Edge>& edges);

  static Graph of_board(Shape shape, Topology topology = Topology::plane);
  /// Throws InputError unless it has 1 to max_puzzle_cells cells.
  static Graph of_box(Box box);

  /// Only if of_box() made it.
  [[nodiscard]] std::optional<Box> box() const { return box_; }
  /// The rows in which a position is written: one, or those of all a box's layers.
  [[nodiscard]] Shape written_shape() const {
    return box_ ? Shape{box_->layers * box_->rows, box_->columns} : Shape{1, cells()};
  }

  [[nodiscard]] std::size_t cells() const { return neighbours_.size(); }
  /// In ascending order.
  [[nodiscard]] std::span<const Cell> neighbours(Cell cell) const { return neighbours_[cell]; }
  /// Each edge once, lower cell first, in ascending order.
  [[nodiscard]] std::vector<Edge> edges() const;
  /// The fewest edges from `source` to each cell; nothing for a cell that no path reaches.
  [[nodiscard]] std::vector<std::optional<std::size_t>> distances_from(Cell source) const;
  /// Whether the cells connected to cell 0 can be coloured like a chessboard.
  [[nodiscard]] bool is_bipartite() const;

  bool operator==(const Graph&) const = default;

 private:
  std::vector<std::vector<Cell>> neighbours_;
  std::optional<Box> box_;
};

/// The lowest of each set of cells that the graph's symmetries map onto each other, in ascending order.
/// Goals whose blanks lie in one set have the same histogram.
std::vector<Cell> distinct_cells(const Graph& graph);

}  // namespace tilecensus
