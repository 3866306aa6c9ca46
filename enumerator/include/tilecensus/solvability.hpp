// Whether a position can reach a goal, without a search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

class GraphSolvability;

/// What decides it.
enum class Criterion {
  parity,       ///< a flat board of at least 2x2: the invariant must equal the goal's
  tile_order,   ///< one row or column, where tiles cannot pass: their order must equal the goal's
  group,        ///< any other board or graph: the position must be in the goal's component
  alike_tiles,  ///< a flat board of at least 2x2 with alike tiles, on which every position is solvable
};

/// The answer for one position, with its working. A graph counts as one row.
struct SolvabilityVerdict {
  bool solvable = false;
  Criterion criterion = Criterion::parity;
  std::uint64_t inversions = 0;  ///< N1: the pairs of tiles that are out of order, read row by row
  std::size_t blank_row = 0;     ///< N2: from 1 at the top
  /// The invariant, 0 or 1: the parity of N1 + N2 if the width is even, and of N1 if it is odd.
  unsigned parity = 0;
  unsigned goal_parity = 0;
};

class Solvability {
 public:
  /// A flat board of any size. Throws InputError if the goal does not fit it.
  Solvability(Shape shape, Position goal);
  explicit Solvability(const Puzzle& puzzle);

  /// Throws InputError if the position has another size or other tiles than the goal.
  [[nodiscard]] SolvabilityVerdict check(const Position& position) const;

  /// Where the criterion is `group`, a few sentences by which a person can check the verdict: the case of
  /// Wilson's theorem, and the invariant here and in the goal. Elsewhere none, since the verdict has the
  /// working.
  [[nodiscard]] std::vector<std::string> reasons(const Position& position) const;

  /// Each solvable position is equally likely. A generator's state gives the same one on every machine.
  [[nodiscard]] Position random_position(std::mt19937_64& random) const;

 private:
  Shape shape_;
  Position goal_;
  unsigned goal_parity_ = 0;
  std::shared_ptr<const GraphSolvability> on_graph_;
};

/// The first `limit` of the pairs that N1 counts, in reading order.
std::vector<std::pair<Tile, Tile>> inverted_pairs(const Position& position, std::size_t limit);

}  // namespace tilecensus
