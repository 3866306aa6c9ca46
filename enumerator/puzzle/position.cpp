#include "tilecensus/position.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// Throws InputError unless the numbers could be those of such tiles.
bool has_repeated_number(const std::vector<std::uint32_t>& numbers, Tiles tiles) {
  const bool may_repeat = tiles == Tiles::alike;
  const std::size_t last = numbers.size() - 1;
  const std::size_t highest = may_repeat ? std::max<std::size_t>(max_alike_number, last) : last;
  std::vector<bool> seen(highest + 1);
  std::optional<std::uint32_t> repeated;
  for (const std::uint32_t tile : numbers) {
    if (tile > highest) {
      const std::string range =
          may_repeat ? "the limit is" : fmt::format("{} cells hold 0 (the blank) to", numbers.size());
      throw InputError(fmt::format("tile {} is out of range: {} {}", tile, range, highest));
    }
    if (seen[tile] && !repeated) {
      repeated = tile;
    }
    seen[tile] = true;
  }
  if (repeated && !may_repeat) {
    const auto name = [](std::size_t tile) { return tile == 0 ? "the blank" : fmt::format("tile {}", tile); };
    throw InputError(
        fmt::format("{} appears twice and {} is missing", name(*repeated), name(index_in(seen, false))));
  }
  if (may_repeat && !repeated && std::ranges::max(numbers) > last) {
    throw InputError(fmt::format("no two tiles are alike, so they must be 1 to {}", last));
  }
  return repeated.has_value();
}

}  // namespace

Position::Position(const std::vector<std::uint32_t>& numbers) : Position(numbers, Tiles::distinct) {}

Position::Position(const std::vector<std::uint32_t>& numbers, Tiles tiles) : tiles_(numbers.size()) {
  if (numbers.empty()) {
    throw InputError("a position needs at least one cell");
  }
  if (tiles == Tiles::alike && std::ranges::count(numbers, 0U) != 1) {
    throw InputError(fmt::format("a position needs one blank, written 0, and this has {}",
                                 std::ranges::count(numbers, 0U)));
  }
  has_alike_tiles_ = has_repeated_number(numbers, tiles);
  for (Cell cell = 0; cell < numbers.size(); ++cell) {
    tiles_[cell] = Tile{numbers[cell]};
    blank_ = numbers[cell] == 0 ? cell : blank_;
  }
}

Position Position::ordered(std::size_t cells) {
  return ordered(cells, cells - 1);
}

Position Position::ordered(std::size_t cells, Cell blank) {
  if (blank >= cells) {
    throw InputError(fmt::format("the blank must be on one of the {} cells", cells));
  }
  std::vector<std::uint32_t> numbers(cells);
  std::uint32_t next = 1;
  for (Cell cell = 0; cell < cells; ++cell) {
    numbers[cell] = cell == blank ? 0 : next++;
  }
  return Position(numbers);
}

void Position::exchange(Cell first, Cell second) {
  std::swap(tiles_[first], tiles_[second]);
  if (blank_ == first) {
    blank_ = second;
  } else if (blank_ == second) {
    blank_ = first;
  }
}

void require_same_tiles(const Position& position, const Position& goal) {
  if (position.cells() != goal.cells()) {
    throw InputError(
        fmt::format("the position has {} cells but the puzzle has {}", position.cells(), goal.cells()));
  }
  if (!position.has_alike_tiles() && !goal.has_alike_tiles()) {
    return;
  }
  const std::vector<Tile> found = ascending(position.tiles());
  const std::vector<Tile> wanted = ascending(goal.tiles());
  if (const auto [own, other] = std::ranges::mismatch(found, wanted); own != found.end()) {
    const Tile tile = std::min(*own, *other);
    throw InputError(fmt::format("the position has {} of tile {} but the goal has {}",
                                 std::ranges::count(found, tile), number(tile),
                                 std::ranges::count(wanted, tile)));
  }
}

Position arranged_as(const Position& position, const Position& order) {
  require_same_tiles(order, Position::ordered(position.cells()));
  if (!position.has_alike_tiles()) {
    return order;
  }
  const std::vector<Tile> tiles = ascending(position.tiles());
  return {transformed(order.tiles(), [&](Tile place) { return number(tiles[number(place)]); }), Tiles::alike};
}

std::string to_string(Shape shape) {
  return fmt::format("{}x{}", shape.rows, shape.columns);
}

std::string to_string(const Position& position, std::size_t columns) {
  std::string text;
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    if (cell > 0) {
      text += columns > 0 && cell % columns == 0 ? '/' : ' ';
    }
    text += std::to_string(number(position[cell]));
  }
  return text;
}

}  // namespace tilecensus
