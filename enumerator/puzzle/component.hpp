// The goal's component without a search: the group of the blank's round trips decides it, on any graph.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "enumerator/puzzle/permutation_group.hpp"
#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// The positions that can reach a puzzle's goal. The metric makes no difference.
class GoalComponent {
 public:
  /// Throws InputError for alike tiles on more than max_cells.
  explicit GoalComponent(const Puzzle& puzzle);

  /// Throws InputError past max_searched_cells.
  [[nodiscard]] std::uint64_t size() const;
  /// Throws InputError if the position has other tiles than the goal.
  [[nodiscard]] bool contains(const Position& position) const;
  /// Each is equally likely.
  [[nodiscard]] Position random_position(std::mt19937_64& random) const;

  /// How the blank's round trips from its goal cell permute the cells.
  [[nodiscard]] const PermutationGroup& round_trips() const { return round_trips_; }
  /// What they make of a position with the goal's tiles, once the blank has walked home. That tells its
  /// component, which has the orbit's size for each cell of the blank. For up to max_cells.
  [[nodiscard]] Orbit orbit_of(const Position& position) const;

  /// The position after the blank has taken a shortest way to its cell in the goal.
  [[nodiscard]] Position walked_home(const Position& position) const;

 private:
  Position goal_;
  /// For each cell, the blank's way from there to its cell in the goal. The ways form a spanning tree.
  std::vector<Move> way_home_;
  std::vector<Tile> rarest_first_;
  PermutationGroup round_trips_;
  std::uint64_t size_ = 0;
};

/// Throws InputError for alike tiles on more than max_cells.
void require_few_cells_if_alike(const Puzzle& puzzle);

}  // namespace tilecensus
