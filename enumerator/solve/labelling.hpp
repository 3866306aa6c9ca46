// A labelling tells alike tiles apart, by giving each a home of its own. Its goal is labelled_goal(). Moves
// solve a position exactly if they solve one of its labellings.
#pragma once

#include <map>
#include <vector>

#include "tilecensus/position.hpp"

namespace tilecensus {

inline Position labelled_goal(const Position& goal) {
  return Position::ordered(goal.cells(), goal.blank());
}

/// Alike tiles take their homes in reading order.
inline Position first_labelling(const Position& position, const Position& goal) {
  const Position labelled = labelled_goal(goal);
  std::multimap<Tile, Tile> unused_labels;
  for (Cell cell = 0; cell < goal.cells(); ++cell) {
    unused_labels.emplace(goal[cell], labelled[cell]);
  }
  std::vector<std::uint32_t> numbers;
  for (const Tile tile : position.tiles()) {
    numbers.push_back(number(unused_labels.extract(unused_labels.lower_bound(tile)).mapped()));
  }
  return Position(numbers);
}

/// Each tile in turn keeps its label, or exchanges it with one of the earlier tiles that are like it.
inline std::vector<Position> all_labellings(const Position& position, const Position& goal) {
  std::vector labellings{first_labelling(position, goal)};
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    const std::size_t count = labellings.size();
    for (Cell earlier = 0; earlier < cell; ++earlier) {
      for (std::size_t index = 0; index < count && position[earlier] == position[cell]; ++index) {
        labellings.emplace_back(labellings[index]).exchange(earlier, cell);
      }
    }
  }
  return labellings;
}

}  // namespace tilecensus
