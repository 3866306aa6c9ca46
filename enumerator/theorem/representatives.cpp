// Relabelling the tiles maps components onto components. Swaps of consecutive labels generate every
// relabelling, so a search over those swaps, which keeps only what is new, meets every component.
#include "enumerator/theorem/representatives.hpp"

#include <algorithm>
#include <cstdint>

namespace tilecensus {
namespace {

Cell cell_of(const Position& position, std::size_t tile) {
  const auto tiles = position.tiles();
  return std::ranges::find(tiles, tile, number) - tiles.begin();
}

/// The position under the relabelling that turns `from` into `to`. Those two have the blank on one cell.
Position relabelled(const Position& position, const Position& from, const Position& to) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(position.cells());
  for (const Tile tile : position.tiles()) {
    numbers.push_back(number(to[cell_of(from, number(tile))]));
  }
  return Position(numbers);
}

}  // namespace

std::vector<Position> find_representatives(const Position& goal,
                                           const std::function<bool(const Position&)>& reaches_goal,
                                           std::size_t limit) {
  std::vector<Position> found(std::min<std::size_t>(limit, 1), goal);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (std::size_t tile = goal.cells() - 1; tile >= 2 && found.size() < limit; --tile) {
      Position candidate = found[next];
      candidate.exchange(cell_of(candidate, tile - 1), cell_of(candidate, tile));
      const auto shares_component = [&](const Position& known) {
        return reaches_goal(relabelled(candidate, known, goal));
      };
      if (std::ranges::none_of(found, shares_component)) {
        found.push_back(candidate);
      }
    }
  }
  return found;
}

}  // namespace tilecensus
