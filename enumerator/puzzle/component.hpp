// The goal's component without a search: the group of the blank's round trips decides it, on any graph.
#pragma once

#include <cstdint>
#include <vector>

#include "enumerator/puzzle/permutation_group.hpp"
#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// The positions that can reach a puzzle's goal. The metric makes no difference.
class Component {
 public:
  explicit Component(const Puzzle& puzzle);

  [[nodiscard]] std::uint64_t size() const;
  /// Throws InputError if the position has another size than the puzzle.
  [[nodiscard]] bool contains(const Position& position) const;

 private:
  /// Walks the blank home, and then maps each cell to the goal's cell of the tile on it.
  [[nodiscard]] Permutation displacement(const Position& position) const;

  /// For each cell, the blank's way from there to its cell in the goal. The ways form a spanning tree.
  std::vector<Move> way_home_;
  std::vector<Cell> goal_cell_of_tile_;
  PermutationGroup round_trips_;
};

}  // namespace tilecensus
