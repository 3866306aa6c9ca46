// Lower bounds on a position's distance, from pattern databases. docs/solving.md proves them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "enumerator/puzzle/symmetries.hpp"
#include "enumerator/solve/databases/pattern_database.hpp"

namespace tilecensus {

class Heuristic {
 public:
  /// The sum of some databases' values, in one view. A move counts in just one of them: that of its tile in
  /// the single-tile metric, and the only one in the multi-tile metric.
  struct Bound {
    Symmetry view;
    std::span<const PatternDatabase> databases;
    std::size_t first_placement = 0;
  };

  /// With sets of up to `tiles` tiles. The caller is to give each database its entries.
  Heuristic(const Puzzle& puzzle, std::size_t tiles);

  /// What the databases are built for. Goals that differ only by a view, or in their tiles, share it.
  [[nodiscard]] const Puzzle& board() const { return board_; }
  [[nodiscard]] std::span<PatternDatabase> databases() { return databases_; }
  [[nodiscard]] std::span<const Bound> bounds() const { return bounds_; }

  /// Adds a placement for each database of each bound. Returns the greatest bound, which is 0 only at the
  /// goal. The position must be able to reach the goal.
  std::size_t add_placements(const Position& position, std::vector<Placement>& placements) const;

 private:
  /// Each takes the goal's blank to the cell that the databases have it on. A second gives a second bound.
  std::vector<Symmetry> views_;
  Puzzle board_;
  std::vector<PatternDatabase> databases_;
  std::vector<Cell> home_of_tile_;
  std::vector<Bound> bounds_;
};

}  // namespace tilecensus
