#pragma once

// Whether a position can reach a goal, without a search.

#include <optional>

#include "enumerator/puzzle/component.hpp"
#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// What decides it.
enum class Criterion {
  parity,      ///< a flat board of at least 2x2: the invariant must equal the goal's
  tile_order,  ///< one row or column, where tiles cannot pass: their order must equal the goal's
  group,       ///< any other board or graph: the position must be in the goal's component
};

class Solvability {
 public:
  /// A flat board of any size. Throws InputError if the goal does not fit it.
  Solvability(Shape shape, Position goal);
  explicit Solvability(const Puzzle& puzzle);

  [[nodiscard]] Criterion criterion() const;
  /// A graph counts as one row.
  [[nodiscard]] Shape shape() const { return shape_; }
  /// The goal's parity_invariant().
  [[nodiscard]] unsigned goal_parity() const { return goal_parity_; }

  /// Throws InputError if the position has another size than the goal.
  [[nodiscard]] bool is_solvable(const Position& position) const;

 private:
  Shape shape_;
  Position goal_;
  unsigned goal_parity_ = 0;
  std::optional<Component> component_;
};

}  // namespace tilecensus
