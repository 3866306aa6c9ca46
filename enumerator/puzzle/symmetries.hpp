// The symmetries of a puzzle, found from its graph, whatever its topology is called. A graph can have far too
// many to list, so each question says how many it wants at most.
#pragma once

#include <cstddef>
#include <vector>

#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// Each cell's image, under a one-to-one map of the cells that takes edges to edges. It takes moves to moves
/// in either metric, since all such maps of a flat board keep its lines straight.
using Symmetry = std::vector<Cell>;

/// Those that take one cell to another, whatever the goal. The identity, if it is one of them, is first.
std::vector<Symmetry> symmetries_taking(const Puzzle& puzzle, Cell from, Cell to, std::size_t most);

/// The group of those that keep the goal once the tiles are renamed, and so keep every distance from it: they
/// fix the blank, and take alike tiles to alike tiles. If it has more than `most` members, a subgroup that
/// has not. The identity is first.
std::vector<Symmetry> symmetries_of_goal(const Puzzle& puzzle, std::size_t most);

/// Whether any lists of cells are such a group, with the identity first, for a goal whose tiles all differ.
bool is_group_of_goal(const Puzzle& puzzle, const std::vector<Symmetry>& group);

/// One symmetry, and then another.
Symmetry composed(const Symmetry& first, const Symmetry& second);

/// By tile number, the tile whose goal cell is the image of this one's.
std::vector<Tile> renamed_tiles(const Position& goal, const Symmetry& symmetry);

}  // namespace tilecensus
