#include "enumerator/solve/labelling.hpp"

#include <fmt/format.h>

#include <map>

#include "tilecensus/errors.hpp"

namespace tilecensus {

Position labelled_goal(const Position& goal) {
  return Position::ordered(goal.cells(), goal.blank());
}

Position first_labelling(const Position& position, const Position& goal) {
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

void require_few_labellings(const Position& goal) {
  constexpr std::size_t most_labellings = 50'000;
  std::map<Tile, std::size_t> seen;
  std::size_t labellings = 1;
  for (const Tile tile : goal.tiles()) {
    labellings *= ++seen[tile];
    if (labellings > most_labellings) {
      throw InputError(fmt::format(
          "too many tiles are alike for a shortest solution: there are over {} ways to tell them apart",
          most_labellings));
    }
  }
}

/// Each tile in turn keeps its label, or exchanges it with one of the earlier tiles that are like it.
std::vector<Position> all_labellings(const Position& position, const Position& goal) {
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
