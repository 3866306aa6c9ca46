// Lower bounds on a position's distance, from pattern databases. docs/solving.md proves them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/puzzle/symmetries.hpp"
#include "enumerator/solve/databases/pattern_database.hpp"

namespace tilecensus {

/// The pattern databases for a puzzle, and how to look at a position to use them.
struct DatabasePlan {
  /// With sets of up to `tiles` tiles.
  DatabasePlan(const Puzzle& puzzle, std::size_t tiles);

  enum class Source { cache, build };
  /// To get them all, one after another, and to keep them.
  [[nodiscard]] std::uint64_t memory_bytes(Source source) const;

  /// Each takes the goal's blank to the cell that the databases have it on. A second gives a second bound.
  std::vector<Symmetry> views;
  /// What the databases are built for. Goals that differ only by a view, or in their tiles, share it.
  Puzzle board;
  std::vector<DatabaseSpec> databases;
};

/// The most tiles that have no more than so many placements, with the blank's cell where that counts.
std::size_t tiles_within(const Puzzle& puzzle, std::uint64_t placements);

class Heuristic {
 public:
  /// The sum of some databases' values, in one view. A move counts in just one of them: that of its tile in
  /// the single-tile metric, and the only one in the multi-tile metric.
  struct Bound {
    Symmetry view;
    std::vector<PatternDatabase> databases;
    std::size_t first_placement = 0;
  };

  /// `databases` are those of the plan.
  Heuristic(const Puzzle& puzzle, const DatabasePlan& plan, const std::vector<PatternDatabase>& databases);

  [[nodiscard]] std::span<const Bound> bounds() const { return bounds_; }

  /// One for each database of each bound. The position must be able to reach the goal.
  [[nodiscard]] std::vector<Placement> placements_of(const Position& position) const;
  /// The greatest of the bounds. It is 0 only at the goal.
  [[nodiscard]] std::size_t lower_bound(std::span<const Placement> placements) const;

 private:
  void add_bound(const Symmetry& view, const std::vector<PatternDatabase>& databases);

  std::vector<Cell> home_of_tile_;
  std::vector<Bound> bounds_;
};

}  // namespace tilecensus
