#include "enumerator/text/positions/passages.hpp"

#include <algorithm>
#include <utility>

namespace tilecensus {
namespace {

/// A table's rule, its padding, or a row of dashes for its units. One or two dashes alone are a blank.
bool is_rule(std::string_view text) {
  const bool is_units_row = has_only(text, "-,; ") && has_any_of(text, "-") && has_any_of(text, ",;");
  return is_units_row ||
         (has_only(text, "-+=|:_*~ \t") && (trimmed(text).size() > 2 || has_any_of(text, "+|")));
}

/// Only tiles between spaces: the commonest line, which needs no further look.
bool is_plain_row(Tokens statement) {
  const auto is_tile = [](const Token& token) { return token.text.size() < 7 && whole_number(token.text); };
  return !statement.empty() && std::ranges::all_of(statement, is_tile);
}

/// The sums that a spreadsheet puts under a table's results.
bool is_total_row(std::span<const Tokens> fields) {
  return fields.size() > 1 &&
         is_one_of(lower_case(text_of(fields[0])), {"total", "sum", "mean", "average"}) &&
         std::ranges::none_of(fields, could_be_position);
}

/// Whether a value without notes is cells. "Moves: 22" and "Saved: 14/03/25" are not.
bool holds_cells(Tokens name, Tokens value) {
  if (!has_kind(value, Token::Kind::word) || std::ranges::any_of(fields_of(value), could_be_position)) {
    return has_kind(value, Token::Kind::word);
  }
  std::vector<Token> whole(name.begin(), name.end());
  whole.insert(whole.end(), value.begin(), value.end());
  return !is_title(value) && (name.empty() || (cells_in(value).size() > 1 && !is_title(whole)));
}

/// A "solution" may also be a position, but seldom one with no 0 or of a 2x2 board.
bool is_list_of_moves(const LabelledValue& labelled) {
  const Words cells = labelled.label == Label::moves ? cells_in(labelled.value) : Words();
  return !cells.empty() &&
         (cells.size() <= 4 || missing_tiles(cells) > 0 || std::ranges::count(cells, "0") == 0);
}

/// What stands before the first of the cells.
Tokens tokens_before(const std::vector<RowGroup>& groups, Tokens tokens) {
  const auto group = std::ranges::find_if(groups, [](const RowGroup& each) { return !each.rows.empty(); });
  if (group == groups.end() || group->rows.front().cells.front().empty()) {
    return {};
  }
  const char* const cell = group->rows.front().cells.front().data();
  const auto is_before = [&](const Token& token) { return token.text.data() + token.text.size() <= cell; };
  return {tokens.begin(), std::ranges::find_if_not(tokens, is_before)};
}

/// Finds what each statement holds, and tells the builder.
class StatementReader {
 public:
  explicit StatementReader(const StatedPuzzle& stated) : builder_(stated) {}

  /// Takes one statement off `lines`.
  void take(std::span<const TextLine>& lines) {
    line_ = lines.front();
    id_ = {};
    builder_.begin_line(line_.number);
    read_comment();
    if (line_.is_only_comment() || is_rule(line_.text) || builder_.read_puzzle_line(line_.text)) {
      lines = lines.subspan(1);
      return;
    }
    const std::vector<Token> statement = take_statement(lines);
    const std::vector<Tokens> fields = header_ ? header_->fields_in(statement) : std::vector<Tokens>();
    if (is_plain_row(statement) || is_run_together_row(lines)) {
      builder_.add_row({line_.number, line_.text, words_in(statement)}, id_);
    } else if (header_ && has_kind(statement, Token::Kind::word) && !is_header(statement) &&
               header_->heads(fields)) {
      add_table_row(*header_, fields);
    } else if (!is_total_row(fields)) {
      add_values(labelled_values(statement));
      read_header(statement);
    }
  }

  std::vector<Passage> finish() && { return std::move(builder_).finish(); }

 private:
  void read_comment() {
    if (line_.comment.empty() || builder_.read_puzzle_line(line_.comment)) {
      return;
    }
    std::vector<Token> words;
    for (const std::string_view word : words_of(line_.comment, "#%/ \t,;:=()[]")) {
      words.push_back({.text = word});
    }
    builder_.suggest_size(size_in(words));
    refuse_inverse(label_of(line_.comment, /*is_name=*/false));
  }

  /// "4x5" is no size between "123" and "678".
  [[nodiscard]] bool is_run_together_row(std::span<const TextLine> next_lines) const {
    const std::string_view word = trimmed(line_.text);
    const auto is_alike = [&](std::string_view other) {
      return trimmed(other).size() == word.size() && is_run_together(trimmed(other));
    };
    const std::optional<std::string_view> last_row = builder_.last_row_text();
    return size_word(word) &&
           ((last_row && is_alike(*last_row)) || (!next_lines.empty() && is_alike(next_lines.front().text)));
  }

  static bool is_header(Tokens statement) {
    return is_title(statement) && !has_kind(statement, Token::Kind::colon) &&
           std::ranges::none_of(fields_of(statement), could_be_position);
  }

  void read_header(Tokens statement) {
    if (!is_header(statement)) {
      return;
    }
    if (std::optional<ColumnHeadings> header = ColumnHeadings::in(statement)) {
      header_ = std::move(header);
      if (fields_of(statement).size() > 2) {
        builder_.make_goal_heading_unclear();
      }
    }
  }

  void add_table_row(const ColumnHeadings& header, std::span<const Tokens> fields) {
    builder_.drop_heading();
    id_ = header.id_field(fields);
    std::vector<LabelledValue> values = header.values(fields);
    take_facts_and_moves(values);
    if (const std::vector<Tokens> cells = header.cell_fields(fields); !cells.empty()) {
      builder_.add_row({line_.number, line_.text, cells_of_fields(cells)}, id_);
    }
    for (const LabelledValue& value : values) {
      if (could_be_position(value.value)) {
        add_value(value);
      } else if (value.label == Label::goal) {
        add_named_goal(value.value);
      }
    }
  }

  /// The facts on a line hold for its positions, wherever they stand.
  void add_values(std::vector<LabelledValue> values) {
    take_facts_and_moves(values);
    for (const auto& [label, name, value] : values) {
      const bool is_id = id_rank(text_of(name)) > 0 && !has_digit(text_of(name)) &&
                         words_in(value).size() == 1 && !could_be_position(value);
      id_ = is_id ? trimmed(text_of(value), " ,;\"") : id_;
    }
    for (const LabelledValue& value : values) {
      add_value(value);
    }
  }

  /// Leaves the values that may be positions.
  void take_facts_and_moves(std::vector<LabelledValue>& values) {
    std::erase_if(values, [&](const LabelledValue& value) {
      return builder_.read_fact(value) || is_list_of_moves(value);
    });
  }

  void add_value(const LabelledValue& labelled) {
    const auto& [label, name, value] = labelled;
    refuse_inverse(label);
    builder_.add_label(label);
    const bool has_notes = !brackets_hold_cells(value);
    std::vector<Token> cells = has_notes ? without_notes(value) : std::vector(value.begin(), value.end());
    if (has_notes && !holds_cells(name, cells)) {
      builder_.end_passage();
      builder_.suggest_size(size_in(name));
      builder_.suggest_size(size_in(value));
      if (label == Label::goal && !name.empty() && !cells.empty()) {
        add_named_goal(cells);
      }
      return;
    }
    builder_.suggest_size(bounds_in(name));
    builder_.require_size(size_in(name));
    if (could_be_position(cells)) {
      take_size_word(cells);
    }
    std::vector<RowGroup> groups = row_groups(cells, line_.text);
    for (const Tokens before : {name, tokens_before(groups, value)}) {
      id_ = id_.empty() ? id_in(before) : id_;
    }
    builder_.add_rows(std::move(groups), id_);
  }

  /// A note in brackets may give the size, but no second position.
  std::vector<Token> without_notes(Tokens value) {
    Lists lists = lists_in(value);
    for (const InnermostList& note : lists.innermost) {
      if (could_be_position(note.items) && missing_tiles(cells_in(note.items)) == 0) {
        reject_line(line_.number, "a second position stands in brackets: give it a line of its own");
      }
      builder_.suggest_size(bounds_in({note.items.data() - 1, note.items.size() + 2}));
      if (could_be_position(lists.outside)) {
        builder_.require_size(size_in(note.items));
      }
    }
    return std::move(lists.outside);
  }

  /// A word such as "2x8" beside a position is its size, unless a slash makes it a row.
  void take_size_word(std::vector<Token>& cells) {
    const auto word =
        std::ranges::find_if(cells, [](const Token& token) { return size_word(token.text).has_value(); });
    if (word != cells.end() && words_in(cells).size() > 1 &&
        (!has_kind(cells, Token::Kind::slash) || words_in(cells).size() > 4)) {
      builder_.require_size(size_word(word->text));
      cells.erase(word);
    }
  }

  void add_named_goal(Tokens value) {
    Words words = words_in(value);
    std::erase(words, "blank");
    builder_.drop_heading();
    if (words.size() == 1 && is_one_of(lower_case(words.front()), {"first", "last", "snail"})) {
      builder_.add_goal_name(words.front());
      return;
    }
    // A short number, a time or a date is of some other goal.
    const std::string_view text = text_of(value);
    if (has_letter(text) || (text.size() > 3 && has_only(text, "0123456789"))) {
      reject_line(line_.number, "goal {} is not last, first, snail or a position", excerpt(text));
    }
  }

  void refuse_inverse(Label label) const {
    if (label == Label::cell_of_each_tile) {
      reject_line(line_.number, "this lists the cell of each tile: write the tile on each cell instead");
    }
  }

  TextLine line_;
  std::string_view id_;  ///< of the positions on that line
  std::optional<ColumnHeadings> header_;
  PassageBuilder builder_;
};

}  // namespace

std::vector<Passage> passages_of(std::span<const TextLine> lines, const StatedPuzzle& stated) {
  StatementReader reader(stated);
  while (!lines.empty()) {
    reader.take(lines);
  }
  return std::move(reader).finish();
}

}  // namespace tilecensus
