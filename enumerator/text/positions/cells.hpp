// From tokens to the cells of a row, and from rows to the tiles of a grid.
#pragma once

#include "enumerator/text/lexer.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus::reading {

/// The fewest cells that show by themselves that they are a position.
inline constexpr std::size_t least_cells = 4;

/// A token in half the space, since a whole file of cells may have to wait for its end.
struct WrittenCell {
  const char* start = nullptr;
  std::uint32_t number = 0;
  std::uint16_t length = 0;
  Kind kind = Kind::empty;

  [[nodiscard]] std::string_view text() const { return {start, length}; }
  [[nodiscard]] bool is_blank() const { return number == 0 && kind != Kind::word; }
};

using Cells = std::vector<WrittenCell>;
using CellSpan = std::span<const WrittenCell>;

struct Row {
  Cells cells;
  std::uint32_t line = 0;
  std::string_view id = {};
  /// Its whole line. A row from a list or from a named column has none, and holds nothing but tiles.
  std::string_view line_text = {};
  bool follows_gap = false;

  /// Without the empty cells at either end.
  [[nodiscard]] CellSpan filled() const;
};

using Rows = std::span<Row>;

/// Two separators in a row hold an empty cell. A word such as "413705826" or "4-1-3" is taken apart.
Cells cells_of(Tokens tokens);
/// The cells of a word in which they run together; none for any other word.
Cells characters_of(std::string_view word);
/// How many of the numbers from 0 up are absent.
std::size_t missing_tiles(CellSpan cells);
/// Whether the cells are a position of distinct tiles by more than chance.
bool is_surely_position(CellSpan cells);
/// How many cells the tokens seem to fill. Each other word counts against them.
std::size_t count_tiles(Tokens tokens);
/// Whether the tokens are a title, with no tiles hidden in its words.
bool is_prose(Tokens tokens);

/// Throws InputError, with the cause, unless the rows are one position between empty margins.
Position position_in(Rows rows, Tiles tiles);

}  // namespace tilecensus::reading
