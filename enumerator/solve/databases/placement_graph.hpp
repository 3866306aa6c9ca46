// The puzzle as a pattern database sees it: a few tiles and the blank, with all other tiles alike.
//
// A node says which cells hold those tiles, and where the blank is. It stands for every order of the tiles.
// In the single-tile metric the other tiles move for free, so a node knows only the blank's region: the cells
// that it can reach without moving one of the few.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/solve/databases/tile_orders.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

using CellSet = std::uint32_t;

constexpr CellSet cell_bit(Cell cell) {
  return CellSet{1} << cell;
}

constexpr bool contains(CellSet cells, Cell cell) {
  return (cells >> cell & 1U) != 0;
}

constexpr Cell lowest_cell(CellSet cells) {
  return static_cast<Cell>(std::countr_zero(cells));
}

class PlacementGraph {
 public:
  /// The puzzle's goal makes no difference.
  PlacementGraph(const Puzzle& puzzle, std::size_t tiles);

  [[nodiscard]] const TileOrders& orders() const { return orders_; }
  [[nodiscard]] std::size_t nodes() const { return nodes_.size(); }
  [[nodiscard]] std::uint64_t table_bytes() const;

  /// Whether every edge changes a node's parity. Distances then alternate between odd and even.
  [[nodiscard]] bool alternates() const { return odd_cells_ != 0; }
  [[nodiscard]] unsigned parity(std::size_t node) const { return count(nodes_[node].tiles & odd_cells_) % 2; }

  [[nodiscard]] std::size_t node_of(CellSet tiles, Cell blank) const {
    const std::size_t set = sets_before_high_[tiles >> low_cells] + sets_before_low_[tiles & low_mask];
    return std::size_t{first_node_[set]} + region_[set * puzzle_.cells() + blank];
  }

  /// Slides what lies on `from` to the blank's cell `to`. It has no branch, since none could be predicted.
  OrderChange slide(CellSet& tiles, Cell from, Cell to) const {
    const CellSet if_held = 0U - (tiles >> from & 1U);
    const unsigned old_index = count(tiles & (cell_bit(from) - 1) & if_held);
    tiles ^= (cell_bit(from) | cell_bit(to)) & if_held;
    const unsigned new_index = count(tiles & (cell_bit(to) - 1) & if_held);
    return orders_.shift(old_index, new_index);
  }

  /// Calls `visit(neighbour, changes)` for each move that counts, with what it does to the order in turn.
  template <class Visit>
  void for_each_edge(std::size_t node, const Visit& visit) const {
    for (CellSet blanks = nodes_[node].blanks; blanks != 0; blanks &= blanks - 1) {
      for (const Move& move : puzzle_.moves(lowest_cell(blanks))) {
        if (!contains(nodes_[node].blanks, move.back())) {
          follow(nodes_[node].tiles, lowest_cell(blanks), move, visit);
        }
      }
    }
  }

 private:
  /// A set of cells is looked up in two parts.
  static constexpr unsigned low_cells = 13;
  static constexpr CellSet low_mask = cell_bit(low_cells) - 1;
  static_assert(max_solved_cells <= std::size_t{2} * low_cells);

  struct Node {
    CellSet tiles = 0;
    CellSet blanks = 0;
  };

  /// The oldest x86-64 has no instruction for this.
  [[nodiscard]] unsigned count(CellSet cells) const {
    return unsigned{sizes_[cells >> low_cells]} + sizes_[cells & low_mask];
  }

  template <class Visit>
  void follow(CellSet tiles, Cell blank, const Move& move, const Visit& visit) const {
    std::array<OrderChange, TileOrders::most_tiles> changes;
    std::size_t used = 0;
    for (const Cell cell : move) {
      if (const OrderChange change = slide(tiles, cell, blank); change != orders_.unchanged()) {
        changes[used++] = change;
      }
      blank = cell;
    }
    visit(node_of(tiles, blank), std::span<const OrderChange>(changes.data(), used));
  }

  void add_nodes(CellSet tiles, std::span<const CellSet> free_steps);

  Puzzle puzzle_;
  TileOrders orders_;
  CellSet odd_cells_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint8_t> sizes_;  ///< by part of a set
  // The sets of cells are numbered in ascending order.
  std::vector<std::uint32_t> sets_before_high_;
  std::vector<std::uint16_t> sets_before_low_;
  std::vector<std::uint32_t> first_node_;  ///< by set
  std::vector<std::uint8_t> region_;       ///< by set and the blank's cell
};

}  // namespace tilecensus
