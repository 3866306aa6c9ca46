// The symmetries of a puzzle, found from its graph and its moves, whatever its topology is called.
#pragma once

#include <cstddef>
#include <vector>

#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// Each cell's image, under a one-to-one map of the cells that takes moves to moves.
using Symmetry = std::vector<Cell>;

/// A graph can have far too many symmetries to list, so each question says how many it wants at most.
class Symmetries {
 public:
  /// The puzzle must outlive this.
  explicit Symmetries(const Puzzle& puzzle) : puzzle_(puzzle) {}

  /// Those that take one cell to another, whatever the goal. The identity, if it is one of them, is first.
  [[nodiscard]] std::vector<Symmetry> taking(Cell from, Cell to, std::size_t most) const;

  /// The group of those that keep the goal once the tiles are renamed, and so keep every distance from it:
  /// they fix the blank, and take alike tiles to alike tiles. If it has more than `most` members, a subgroup
  /// that has not. The identity is first.
  [[nodiscard]] std::vector<Symmetry> of_goal(std::size_t most) const;

  /// Some that pass is_mirror(), without the identity. Those that fix the fewest cells are first.
  [[nodiscard]] std::vector<Symmetry> mirrors(std::size_t most) const;
  /// Whether any list of cells is a symmetry that fixes the goal's blank and is its own inverse. A mirror
  /// renames the tiles one by one, so a goal with alike tiles has none.
  [[nodiscard]] bool is_mirror(const std::vector<Cell>& images) const;

 private:
  const Puzzle& puzzle_;
};

/// By tile number, the tile whose goal cell is the image of this one's. Empty for an empty list of cells.
std::vector<Tile> renamed_tiles(const Position& goal, const Symmetry& symmetry);

}  // namespace tilecensus
