#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "enumerator/puzzle/symmetries.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// The choices that decide where each state is stored. A checkpoint records them.
struct LayoutSpec {
  /// The cells in reading order.
  std::vector<Cell> cell_order;
  /// The tiles by class. The first three classes are the axes, with up to four tiles, paired as listed.
  /// Each further class is one tile, all the tiles that have one number, or the halving pair: two tiles whose
  /// order is not stored, since parity decides it. With alike tiles and empty axes, the fourth may be wide.
  std::vector<std::vector<Tile>> classes;
  /// The classes whose cells a slice fixes. A segment fixes only the first, which alone may be an axis.
  std::vector<std::size_t> fixed_classes{0};
  /// With the identity, which is left out, these are a group. Of the slices that they take to each other,
  /// only the lowest is stored.
  std::vector<Symmetry> symmetries;

  [[nodiscard]] bool fixes(std::size_t tile_class) const;
  /// In the order of `fixed_classes`.
  [[nodiscard]] std::vector<std::size_t> fixed_class_sizes() const;
  /// By class, its cells in a block's pattern: all of its tiles, or none if it is fixed.
  [[nodiscard]] std::vector<std::size_t> free_class_sizes() const;

  bool operator==(const LayoutSpec&) const = default;
};

/// A puzzle with alike tiles is not halved, and uses no symmetry.
struct LayoutOptions {
  /// Have places for only the n!/2 positions of the goal's parity, if the graph is bipartite.
  bool halve = true;
  bool symmetry = true;
  /// 0 is the tuned layout; each other value gives an arbitrary one.
  unsigned variant = 0;
};

LayoutSpec choose_layout(const Puzzle& puzzle, const LayoutOptions& options = {});

/// "[1,4]; 2,3; 5; cells 1,4,2,5,3,6; mirror": the classes, with the fixed ones in brackets, then the
/// cells in reading order, counted from 1, and then "mirror" or, for a larger group, "8 symmetries".
std::string to_string(const LayoutSpec& spec);

}  // namespace tilecensus
