// Text, tables and JSON all come down to records of named values, and those to facts and rows of cells.
#pragma once

#include "enumerator/text/json.hpp"
#include "enumerator/text/positions/document.hpp"

namespace tilecensus::reading {

/// A value that a label, a column's name or a JSON key names.
struct Field {
  Name name;
  std::string_view label;
  Tokens value;
  std::string_view text = text_of(value);
};

using Record = std::span<const Field>;

class Reader {
 public:
  /// Adds the tiles of a field, under an id.
  using AddField = std::function<void(const Field&, std::string_view)>;

  Reader(std::optional<Shape> board, Tiles tiles) : document(board, tiles) {}

  Document document;

  /// States the facts, and adds the position, for which alone they then hold. Gives false if there is none.
  bool read_record(Record fields, std::uint32_t line, const AddField& add);
  /// Tiles in any form: a row, rows between slashes, or lists in brackets.
  void add_value(Tokens value, std::string_view id = {}, std::string_view line_text = {});
  void within_scope(const std::function<void()>& read);

  /// Rows wait in a block until a title, a label or a fact ends it. An empty row is a gap.
  void add_row(Row row);
  void end_block();

 private:
  void add_lists(Tokens value, std::string_view id);
  void add_grid(const Fields& parts, std::string_view id);

  std::vector<Row> block_;
  bool is_at_gap_ = false;
};

/// Whether a value that is named as a position or a goal is meant for tiles.
bool has_tiles(Tokens value);
/// Whether the value is the name of a goal, a topology or a metric.
bool names_fact(Tokens value);

void read_text(std::string_view text, Reader& reader);
void read_objects(const Json& value, std::uint32_t line, Reader& reader);

/// A table whose columns have names.
class Table {
 public:
  /// Nothing unless the title names a column of positions or of facts, or numbered columns.
  static std::optional<Table> under(Tokens title);
  /// Gives false for a line that is no row of it.
  bool read_row(const Statement& line, bool follows_gap, Reader& reader);

 private:
  void add_row(Fields values, std::uint32_t line, Reader& reader);

  char separator_ = ' ';
  std::vector<Field> columns_;
  std::vector<std::size_t> numbered_;  ///< the columns t1, t2, ... in that order
  bool names_position_ = false;
  bool has_rows_ = false;
};

}  // namespace tilecensus::reading
