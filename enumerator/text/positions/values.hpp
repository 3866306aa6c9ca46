// Named values, whether a label, a column's name or a JSON key names them.
#pragma once

#include "enumerator/text/positions/shapes.hpp"

namespace tilecensus::reading {

struct Field {
  Name name;
  std::string_view label;
  Tokens value;
  std::string text;  ///< as an id would be
};

struct Reader {
  Document document;
  Block block{document};

  /// A size, a topology, a metric or a goal's name. Gives false if the value is none of the kind that the
  /// role calls for.
  bool state_fact(Role role, Tokens value, std::uint32_t line);
  /// Tiles in any form: a row, rows between slashes, or lists in brackets.
  void add_value(Tokens value, std::string id, std::string_view line_text);
  /// States the facts of a table's row or a JSON object. Gives the field that has its positions, if one has.
  /// `add` must add the tiles of a field.
  const Field* read_record(std::span<const Field> fields, std::uint32_t line,
                           const std::function<void(const Field&)>& add);
};

[[noreturn]] void reject_fact(std::size_t line, std::string_view label, std::string_view value, Role role);
/// The id among the fields, or an empty text.
std::string id_in(std::span<const Field> fields, const Field* position);
/// Whether the value is one word of digits, long enough for a position if its name announces one.
bool is_run_together(Tokens value);
/// Whether the tokens are words, in which numbers play a small part.
bool is_prose(Tokens tokens);

void read_text(std::string_view text, Reader& reader);
void read_json(std::string_view text, Reader& reader);

/// The text with LaTeX's matrices as lists in brackets, on the same lines.
std::string without_latex(std::string_view text);

}  // namespace tilecensus::reading
