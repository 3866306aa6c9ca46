#pragma once

// The one reader of positions. docs/positions.md lists the forms.
//
// It works in steps: position_lines strips what surrounds the rows, position_rows cuts them into cells,
// this file decides where each position ends and what shape it has, and position_grid makes the tiles.
// A position holds each number once. That is the check on every reading, and tells the forms apart.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "tilecensus/position.hpp"

namespace tilecensus {

/// The most rows, and the most columns, of a position that is read.
inline constexpr std::size_t max_side = 1000;

struct WrittenPosition {
  Position position;
  Shape shape;
  std::size_t line = 0;  ///< where it starts, from 1
};

/// Every position in the text: at least one. Each must fit `board`, if that is given.
/// Throws InputError, naming the line and the cause, if any is malformed or ambiguous.
std::vector<WrittenPosition> read_positions(std::string_view text, std::optional<Shape> board = std::nullopt);

}  // namespace tilecensus
