// Moves do not look at the tiles' numbers. So they solve a position exactly if they solve it with the tiles
// numbered in any other way, for a goal that is numbered to match.
#pragma once

#include <utility>
#include <vector>

#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus {

/// For each cell, the goal's cell of what lies on it. Alike tiles take their homes in reading order.
inline std::vector<Cell> homes_of(const Position& position, const Position& goal) {
  std::vector<Cell> first_free(number(std::ranges::max(goal.tiles())) + 1);  // by tile number
  std::vector<Cell> next_alike(goal.cells());
  for (Cell cell = goal.cells(); cell-- > 0;) {
    next_alike[cell] = std::exchange(first_free[number(goal[cell])], cell);
  }
  return transformed(position.tiles(), [&](Tile tile) {
    Cell& home = first_free[number(tile)];
    return std::exchange(home, next_alike[home]);
  });
}

/// The position under the relabelling that turns `from` into `to`. Those two have the blank on one cell, and
/// `to` has no alike tiles.
inline Position relabelled(const Position& position, const Position& from, const Position& to) {
  return Position(transformed(homes_of(position, from), [&](Cell home) { return number(to[home]); }));
}

/// It tells alike tiles apart, by giving each a home of its own.
inline Position labelled_goal(const Position& goal) {
  return Position::ordered(goal.cells(), goal.blank());
}

}  // namespace tilecensus
