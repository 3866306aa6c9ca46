#include "tilecensus/rank.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

void require_rankable(std::size_t cells) {
  constexpr std::size_t most_cells = 20;
  if (cells > most_cells) {
    throw InputError(
        fmt::format("{} cells have more positions than 64 bits count: the limit is {}", cells, most_cells));
  }
}

/// Without alike tiles, a rank is a mixed-radix number. A cell's digit counts the later cells that hold a
/// lower tile. With them, each arrangement takes as many of those numbers as there are ways to exchange its
/// alike tiles, and a digit is multiplied by the choices among alike tiles that the earlier cells had.
template <Tiles tiles>
Rank rank_of(const Position& position) {
  std::uint64_t value = 0;
  std::uint64_t choices = 1;
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    value *= position.cells() - cell;
    for (Cell later = cell + 1; later < position.cells(); ++later) {
      value += choices * (position[later] < position[cell] ? 1 : 0);
    }
    if constexpr (tiles == Tiles::alike) {
      choices *= std::ranges::count(position.tiles().subspan(cell), position[cell]);
    }
  }
  return Rank{value / choices};
}

}  // namespace

std::uint64_t factorial(std::size_t n) {
  require_rankable(n);
  std::uint64_t product = 1;
  for (std::size_t factor = 2; factor <= n; ++factor) {
    product *= factor;
  }
  return product;
}

std::uint64_t arrangements(const Position& tiles) {
  require_rankable(tiles.cells());
  std::uint64_t exchanges = 1;
  for (Cell cell = 0; cell < tiles.cells(); ++cell) {
    exchanges *= std::ranges::count(tiles.tiles().subspan(cell), tiles[cell]);
  }
  return factorial(tiles.cells()) / exchanges;
}

Rank rank(const Position& position) {
  require_rankable(position.cells());
  return position.has_alike_tiles() ? rank_of<Tiles::alike>(position) : rank_of<Tiles::distinct>(position);
}

Position unrank(Rank rank, std::size_t cells) {
  auto rest = static_cast<std::uint64_t>(rank);
  if (rest >= factorial(cells)) {
    throw InputError(
        fmt::format("rank {} is out of range: {} cells have {} positions", rest, cells, factorial(cells)));
  }
  std::vector<std::uint32_t> numbers(cells);
  for (Cell cell = cells; cell-- > 0;) {
    const auto digit = static_cast<std::uint32_t>(rest % (cells - cell));
    rest /= cells - cell;
    numbers[cell] = digit;
    for (Cell later = cell + 1; later < cells; ++later) {
      numbers[later] += numbers[later] >= digit ? 1 : 0;
    }
  }
  return Position(numbers);
}

Position unrank(Rank rank, const Position& tiles) {
  if (!tiles.has_alike_tiles()) {
    return unrank(rank, tiles.cells());
  }
  auto value = static_cast<std::uint64_t>(rank);
  const std::uint64_t ways = arrangements(tiles);
  if (value >= ways) {
    throw InputError(fmt::format("rank {} is out of range: these tiles have {} positions", value, ways));
  }
  std::vector<std::uint32_t> numbers = transformed(tiles.tiles(), number);
  std::ranges::sort(numbers);
  std::uint64_t weight = factorial(tiles.cells());
  value *= weight / ways;
  for (auto next = numbers.begin(); next != numbers.end(); ++next) {
    weight /= numbers.end() - next;
    // The tiles that are left stay sorted.
    const auto [first, last] = std::equal_range(next, numbers.end(), next[static_cast<int>(value / weight)]);
    value -= (first - next) * weight;
    weight *= last - first;
    std::rotate(next, first, first + 1);
  }
  return {numbers, Tiles::alike};
}

}  // namespace tilecensus
