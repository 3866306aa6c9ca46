// What the words of a title, a label, a column's name or a JSON key say about the value that goes with them.
#pragma once

#include "enumerator/text/lexer.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus::reading {

enum class Role : std::uint8_t {
  none,
  position,
  id,
  result,   ///< moves or totals, which are left out
  unclear,  ///< it speaks of a goal, which may or may not follow
  // The rest are facts about the puzzle.
  goal,
  size,
  rows,
  columns,
  topology,
  metric,
};

constexpr bool is_fact(Role role) {
  return role >= Role::goal;
}

/// A name says more than prose does: "end" may name a goal, or just end a file.
enum class Wording { name, prose };

/// Throws InputError if the words announce the cell of each tile, which would be misread as the tile on each
/// cell.
Role role_of(std::string_view words, Wording wording, std::size_t line);

/// Of several names for a position, or for an id, the highest precedence counts. It is 0 for other names.
struct Name {
  Role role = Role::none;
  int position_precedence = 0;
  int id_precedence = 0;
};

Name name_of(std::string_view name, std::size_t line);
int position_precedence(std::string_view name);

/// Each part is 0 if it is not stated.
struct StatedSize {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t number = 0;  ///< of cells, of tiles, or of rows in a square

  static StatedSize of(Shape shape);
  [[nodiscard]] Shape shape() const { return {rows, columns}; }
  [[nodiscard]] StatedSize completed_by(StatedSize other) const;
  /// The shape that it gives to a list of so many cells, if any.
  [[nodiscard]] std::optional<Shape> shape_for(std::size_t cells) const;
  [[nodiscard]] bool allows(Shape board) const;
  bool operator==(const StatedSize&) const = default;
};

std::string to_string(StatedSize size);
/// The one size that the tokens mention: "2x3", "2 by 3" or "2 rows, 3 columns".
std::optional<StatedSize> size_in(Tokens tokens);
/// The size that the tokens are, with nothing else: "3", "2 3", "2x3" or "2 x 3".
std::optional<StatedSize> only_size(Tokens tokens);

struct NamedGoal {
  std::string_view name;
  Position (*on)(Shape);
};

/// "last", "first" or "snail", in any case. Null for any other name.
const NamedGoal* goal_named(std::string_view name);

}  // namespace tilecensus::reading
