// What a title, a label, a column's name or a JSON key says about the value that goes with it.
#pragma once

#include "enumerator/text/positions/cells.hpp"

namespace tilecensus::reading {

enum class Role : std::uint8_t {
  none,
  position,
  id,
  result,   ///< moves or totals, which are left out
  ending,   ///< a word such as "end", which names a goal only if tiles go with it
  unclear,  ///< it speaks of a goal among other things
  // The rest are facts about the puzzle.
  size,
  rows,
  columns,
  goal,
  topology,
  metric,
};

constexpr bool is_fact(Role role) {
  return role >= Role::size;
}

struct Name {
  Role role = Role::none;
  int precedence = 0;  ///< Of several names with one role, the highest counts.
};

/// Throws InputError if the words announce the cell of each tile, which would be misread.
Name name_of(std::string_view text, std::size_t line);
/// Whether a phrase may describe a goal or a metric other than the default.
bool suggests_other_rules(std::string_view text);

/// The one size that the tokens mention: "2x3", "2 by 3", "[2][3]" or "2 rows, 3 columns".
std::optional<Shape> size_in(Tokens tokens);
/// The size that the tokens are, with nothing else: "3", "2 3", "2x3" or "2 x 3".
std::optional<Shape> only_size(Tokens tokens);
/// Whether the tokens are one word such as "2x3", which cannot be tiles.
bool is_size_word(Tokens tokens);

using NamedGoal = Position (*)(Shape);

/// "last", "first" or "snail", in any case. Null for any other name.
NamedGoal goal_named(std::string_view name);

}  // namespace tilecensus::reading
