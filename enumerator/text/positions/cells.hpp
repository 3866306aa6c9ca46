// From tokens to the cells of a row, and from rows to the tiles of a grid.
#pragma once

#include "enumerator/text/fields.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus::reading {

/// Tokens of any kind but marks.
using Cells = std::vector<Token>;

/// The fewest cells that show by themselves that they are a position.
inline constexpr std::size_t least_cells = 4;

struct Row {
  Cells cells;
  /// Its whole line. A row from a list or from named columns has none, and holds nothing but tiles.
  std::string_view line_text = {};
  std::string id = {};
  bool follows_gap = false;
};

using Rows = std::span<const Row>;

struct Grid {
  Position position;
  Shape shape;  ///< one row or column is a list, whose shape is still open
  std::uint32_t line = 0;
  std::string id;
};

/// Two separators in a row hold an empty cell. A position in one word, or with dashes, is taken apart.
Cells cells_of(Tokens tokens);
/// The cells of a word in which they run together; none for any other word.
Cells characters_of(const Token& word);
/// The side of the largest square that so many cells fill.
std::size_t square_side(std::size_t cells);

bool is_written_blank(const Token& cell);
/// How many of the numbers from 0 up are absent. The cells are a position of distinct tiles if none is.
std::size_t missing_tiles(Tokens cells);
/// Whether the cells are a position by more than chance.
bool is_surely_position(Tokens cells);

/// Throws InputError, with the cause, unless the rows are one position between empty margins.
Grid grid_of(Rows rows, Tiles tiles);

}  // namespace tilecensus::reading
