// Groups rows into passages, and gives each passage the heading and the facts that hold for it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "enumerator/text/positions/facts.hpp"
#include "enumerator/text/positions/rows.hpp"

namespace tilecensus {

/// Rows with no gap between them: a grid, several grids, or one position a row.
struct Passage {
  std::vector<Row> rows;
  bool has_slashes = false;       ///< then it is exactly one grid
  bool starts_with_goal = false;  ///< its first position is a goal
  std::string goal_name;          ///< in place of rows: "first", "last" or "snail"
  Facts facts;
};

class PassageBuilder {
 public:
  explicit PassageBuilder(const StatedPuzzle& stated) : facts_{.size = {}, .puzzle = stated} {}

  /// What is added from now on stands on that line.
  void begin_line(std::size_t line) { line_ = line; }

  /// Each is false for what states no fact.
  bool read_puzzle_line(std::string_view text);
  bool read_fact(const LabelledValue& value);

  void suggest_size(std::optional<Shape> shape);
  void require_size(std::optional<Shape> shape);

  /// A label that tells a goal from a start becomes the heading of the next passage.
  void add_label(Label label);
  void drop_heading() { heading_ = Label::other; }
  void make_goal_heading_unclear();

  void add_goal_name(std::string_view name);
  void add_row(Row row, std::string_view id);
  void add_rows(std::vector<RowGroup> groups, std::string_view id);
  void end_passage();

  /// The line of the last row, or nothing once its passage has ended.
  [[nodiscard]] std::optional<std::string_view> last_row_text() const;

  std::vector<Passage> finish() &&;

 private:
  void note_new_facts();
  void apply_facts_backwards();
  void begin_passage();
  [[nodiscard]] bool continues_last(bool has_one) const;

  std::size_t line_ = 0;
  Facts facts_;
  std::size_t facts_line_ = 0;
  bool has_unused_facts_ = false;
  Label heading_ = Label::other;
  std::size_t heading_line_ = 0;

  std::vector<Passage> passages_;
  Passage current_;
  std::size_t rows_ = 0;
  bool may_continue_ = false;
  bool last_has_one_ = false;
};

}  // namespace tilecensus
