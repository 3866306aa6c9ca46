// The groups of symmetries that a layout might hold.
#pragma once

#include <cstddef>
#include <vector>

#include "enumerator/puzzle/symmetries.hpp"

namespace tilecensus {

/// A group of the goal's symmetries, with those singled out that are to exchange the byte and word axes.
struct Subgroup {
  struct Element {
    Symmetry cells;
    std::vector<Tile> tiles;  ///< by tile number, its new name
    bool exchanges_axes = false;
  };

  /// The identity alone.
  static Subgroup trivial(const Position& goal);

  [[nodiscard]] bool exchanges_axes() const;
  /// The cells that its elements move, summed. The more they move, the fewer slices are stored.
  [[nodiscard]] std::size_t moved_cells() const;

  std::vector<Element> elements;  ///< the identity is first
};

/// All with up to max_symmetries elements, but not the trivial one. The largest are first, and among those
/// the ones that move the most cells.
std::vector<Subgroup> subgroups_of_goal(const Puzzle& puzzle);

}  // namespace tilecensus
