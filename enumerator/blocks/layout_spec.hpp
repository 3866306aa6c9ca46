#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// The choices that decide how states are ranked. A checkpoint records them.
struct LayoutSpec {
  /// The cells in reading order.
  std::vector<Cell> cell_order;
  /// The tiles by class. The first three classes are the axes, with up to four tiles, paired as listed.
  /// Each further class is one tile, or the two tiles that halving treats as alike.
  std::vector<std::vector<Tile>> classes;
  /// The class whose cells a segment fixes.
  std::size_t fixed_class = 0;
  /// Each cell's mirror image; empty for a search without symmetry.
  std::vector<Cell> mirror;

  bool operator==(const LayoutSpec&) const = default;
};

struct LayoutWishes {
  /// Rank only the n!/2 positions of the goal's parity, if the graph is bipartite.
  bool halve = true;
  bool mirror = true;
  /// 0 is the tuned layout; each other value gives an arbitrary one.
  unsigned variant = 0;
};

LayoutSpec choose_layout(const Puzzle& puzzle, const LayoutWishes& wishes = {});

/// "[1,6,5,2]; 3,4,7,8; 9,13,10,14; 12,15; 11; mirror", with the fixed class in brackets.
std::string to_string(const LayoutSpec& spec);

}  // namespace tilecensus
