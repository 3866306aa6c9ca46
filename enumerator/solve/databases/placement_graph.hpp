// The puzzle as a pattern database sees it: a few tiles and the blank, with all other tiles alike.
//
// A node says which cells hold those tiles, and where the blank is. It stands for every order of the tiles.
// In the single-tile metric the other tiles move for free, so a node knows only the blank's region: the cells
// that it can reach without moving one of the few.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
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

/// The next larger set of the same size.
constexpr CellSet next_set(CellSet cells) {
  const CellSet carried = cells + cell_bit(lowest_cell(cells));
  return carried | (cells ^ carried) >> (lowest_cell(cells) + 2);
}

class PlacementGraph {
 public:
  /// The puzzle's goal makes no difference.
  PlacementGraph(const Puzzle& puzzle, std::size_t tiles) : puzzle_(puzzle), orders_(tiles) {
    std::vector<CellSet> free_steps(puzzle.cells());  // by the blank's cell, if other tiles lie there
    if (puzzle.metric() == Metric::single_tile) {
      const auto distances = puzzle.graph().distances_from(0);
      for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
        odd_cells_ |= puzzle.graph().is_bipartite() && distances[cell].value() % 2 == 1 ? cell_bit(cell) : 0;
        std::ranges::for_each(puzzle.graph().neighbours(cell),
                              [&](Cell next) { free_steps[cell] |= cell_bit(next); });
      }
    }
    std::array<std::uint16_t, low_cells + 1> seen_of_size{};
    for (CellSet low = 0; low <= low_mask; ++low) {
      sizes_.push_back(static_cast<std::uint8_t>(std::popcount(low)));
      sets_before_low_.push_back(seen_of_size.at(sizes_.back())++);
    }
    for (CellSet set = cell_bit(tiles) - 1; set < cell_bit(puzzle.cells()); set = next_set(set)) {
      sets_before_high_.resize((set >> low_cells) + 1, static_cast<std::uint32_t>(first_node_.size()));
      add_nodes(set, free_steps);
    }
  }

  [[nodiscard]] const TileOrders& orders() const { return orders_; }
  [[nodiscard]] std::size_t nodes() const { return nodes_.size(); }
  [[nodiscard]] std::uint64_t table_bytes() const {
    const std::size_t order_bytes = TileOrders::most_tiles * TileOrders::most_tiles * orders_.bytes();
    return nodes_.capacity() * sizeof(Node) + first_node_.capacity() * sizeof(std::uint32_t) +
           region_.capacity() + order_bytes * sizeof(Order);
  }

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
        if (contains(nodes_[node].blanks, move.back())) {
          continue;
        }
        std::array<OrderChange, TileOrders::most_tiles + 1> changes;
        std::size_t used = 0;
        CellSet tiles = nodes_[node].tiles;
        Cell blank = lowest_cell(blanks);
        for (const Cell cell : move) {
          changes[used] = slide(tiles, cell, std::exchange(blank, cell));
          used += changes[used] == orders_.unchanged() ? 0 : 1;
        }
        visit(node_of(tiles, blank), std::span<const OrderChange>(changes.data(), used));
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

  void add_nodes(CellSet tiles, std::span<const CellSet> free_steps) {
    first_node_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    region_.resize(region_.size() + puzzle_.cells());
    const std::span regions = std::span(region_).last(puzzle_.cells());
    CellSet unreached = (cell_bit(puzzle_.cells()) - 1) & ~tiles;
    for (std::uint8_t region = 0; unreached != 0; ++region) {
      Node node{.tiles = tiles};
      for (CellSet open = cell_bit(lowest_cell(unreached)); open != 0; open &= unreached) {
        const Cell cell = lowest_cell(open);
        regions[cell] = region;
        node.blanks |= cell_bit(cell);
        unreached &= ~cell_bit(cell);
        open |= free_steps[cell];
      }
      nodes_.push_back(node);
    }
  }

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
