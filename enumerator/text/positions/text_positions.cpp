// Each statement is a gap, a rule, a row under named columns, or values that may have labels. A title is a
// label without a value.
#include <algorithm>
#include <utility>

#include "enumerator/text/positions/reader.hpp"

namespace tilecensus::reading {
namespace {

struct Labelled {
  Tokens label;
  Tokens value;
};

bool is_plain_word(const Token& token) {
  return token.kind == Kind::word && !has_any_of(token.text, "#0123456789") &&
         characters_of(token.text).empty();
}

bool has_only_marks(Tokens tokens) {
  return count_of(Kind::mark, tokens) == tokens.size();
}

/// The length of a label that has no colon: opening words, "(7)", "[7,]", "2x3", or the 7 in "7 [...]".
std::size_t bare_label_length(Tokens tokens) {
  const Tokens words(tokens.begin(), std::ranges::find_if_not(tokens, is_plain_word));
  if (tokens.size() == 2 && names_fact(tokens.last(1))) {
    return 1;
  }
  if (is_prose(tokens) && !is_fact(name_of(text_of(words), tokens[0].line).role)) {
    return tokens.size();
  }
  if (!words.empty() || tokens.size() == 1) {
    return words.size();
  }
  const std::size_t closing = tokens.size() > 2 && tokens[2].mark == ',' ? 3 : 2;
  if (tokens.size() > closing + 1 && tokens[0].mark == '(' && tokens[closing].mark == ')' &&
      tokens[closing + 1].mark == 0) {
    return closing + 1;
  }
  const bool numbers_list =
      tokens[0].kind == Kind::number && tokens[1].mark == '(' && !is_prose(tokens.subspan(1));
  return numbers_list || (is_size_word(tokens.first(1)) && tokens[1].mark != '/') ? 1 : 0;
}

/// A label is all before the first colon, unless that holds tiles, and the last words before any other.
std::vector<Labelled> labelled_values(Tokens tokens) {
  if (!has_mark(tokens, ':')) {
    const std::size_t length = bare_label_length(tokens);
    const bool has_separator =
        length > 0 && length < tokens.size() && has_any_of({&tokens[length].mark, 1}, ",;\t");
    return {{tokens.first(length), tokens.subspan(has_separator ? length + 1 : length)}};
  }
  std::vector<Labelled> values{{{}, tokens}};
  while (has_mark(values.back().value, ':')) {
    const Tokens rest = values.back().value;
    const auto colon = std::ranges::find(rest, ':', &Token::mark);
    const std::size_t most_numbers = rest[0].kind == Kind::word || rest[0].kind == Kind::letter ? 3 : 1;
    auto label =
        values.size() == 1 && count_tiles({rest.begin(), colon}) <= most_numbers ? rest.begin() : colon;
    const auto first =
        colon - rest.begin() > 1 ? rest.begin() + 1 : rest.begin();  // A word is left as the value.
    while (label > first &&
           (is_plain_word(*(label - 1)) || (label == colon && (label - 1)->kind == Kind::letter))) {
      --label;
    }
    const bool opens_bracket = label != rest.begin() && (label - 1)->mark == '(';
    values.back().value = {rest.begin(), opens_bracket ? label - 1 : label};
    values.push_back({{label, colon}, {colon + 1, rest.end()}});
  }
  return values;
}

/// What ends a value and is no part of its tiles: a size, words in brackets, or words after slashed rows.
Tokens note_in(Tokens value) {
  auto start = value.end() - 1;
  if (start->mark == ')' && has_mark(value, '(')) {
    start = std::ranges::find(value.rbegin(), value.rend(), '(', &Token::mark).base() - 1;
  } else if (has_mark(value, '/')) {
    start = std::ranges::find_if(value.begin(), start, is_plain_word);
  }
  const Tokens tiles(value.begin(), start);
  const Tokens note(start, value.end());
  const bool is_remark = (start->mark == '(' || has_mark(tiles, '/')) && is_prose(note);
  return (is_remark || is_size_word(note)) && has_tiles(tiles) && tiles.back().mark != '/' ? note : Tokens();
}

constexpr std::string_view unclear_goal =
    "it is unclear what the goal is: put it under 'goal:', not side by side with a start, or remove this "
    "line";

class TextReader {
 public:
  TextReader(std::string_view text, Reader& reader)
      : lexer_(text), reader_(reader), document_(reader.document) {}

  void read_all() {
    while (!lexer_.is_done()) {
      line_ = lexer_.take_statement();
      const std::vector<Token> comment = tokens_of(trimmed(line_.comment, "#%/ "), line_.number);
      const std::vector<Field> facts = facts_in_comment(comment);
      read_comment_as_heading(comment);
      const auto start = std::ranges::find_if(line_.tokens, [](auto& token) { return token.mark != ':'; });
      const Tokens tokens(start, line_.tokens.end());  // as in "=== Title ==="
      const auto read = [&] {
        read_fields(facts);
        reader_.end_block();
        read_statement(tokens);
      };
      if (facts.empty()) {
        read_statement(tokens);
      } else if (has_tiles(tokens)) {
        reader_.within_scope(read);
      } else {
        read();
      }
    }
    reader_.end_block();
    if (doubtful_line_ != 0 && document_.positions() > 1) {
      reject_line(doubtful_line_, unclear_goal);
    }
  }

 private:
  /// "# Goal" announces the goal if tiles come next.
  void read_comment_as_heading(Tokens comment) {
    const Tokens next = line_.tokens.empty() ? comment : line_.tokens;
    if (goal_comment_ != 0 && has_tiles(next) && !has_mark(next, ':')) {
      if (line_.tokens.empty()) {
        reject_line(goal_comment_, unclear_goal);
      }
      reader_.end_block();
      document_.goal_line = goal_comment_;
    }
    if (!next.empty()) {
      const bool is_heading = line_.tokens.empty() && !has_digit(line_.comment) &&
                              is_one_of(folded(next[0].text), {"goal", "target"}) &&
                              name_of(line_.comment, line_.number).role == Role::goal;
      goal_comment_ = is_heading ? line_.number : 0;
    }
  }

  /// A comment may also list columns, an aim or a heuristic, so a value must look like a fact to count.
  std::vector<Field> facts_in_comment(Tokens comment) {
    std::vector<Field> facts;
    if (comment.empty() || read_puzzle_line(comment)) {
      return facts;
    }
    name_of(line_.comment, line_.number);  // It may announce the cell of each tile.
    suggest_size(size_in(comment));
    for (const auto& [label, value] : labelled_values(comment)) {
      const Name name = name_of(text_of(label), line_.number);
      const bool is_meant = names_fact(value) || has_tiles(value) || suggests_other_rules(text_of(value)) ||
                            (name.role == Role::topology && !value.empty());
      if (is_fact(name.role) && (name.role >= Role::goal ? is_meant : only_size(value).has_value())) {
        facts.push_back({name, text_of(label), value});
      }
    }
    return facts;
  }

  /// A rule, R's headings, moves or an arrow. Among alike tiles, single dashes and letters may be cells.
  [[nodiscard]] bool is_divider(Tokens tokens) const {
    if (count_of(Kind::number, tokens) > 0) {
      return text_of(tokens).starts_with("[,1]");
    }
    const bool are_moves = has_only(folded(line_.text), "udlrv, ") && has_any_of(folded(line_.text), "ulrv");
    return document_.tiles == Tiles::distinct ? is_rule(tokens) || are_moves
                                              : is_rule(tokens) && without_marks(tokens)[0].text != "-";
  }

  void read_statement(Tokens tokens) {
    if (has_only_marks(tokens)) {
      if (line_.comment.empty()) {
        reader_.add_row({cells_of(tokens), line_.number, "", line_.text});
        last_gap_ = line_.number;
      }
      return;
    }
    if (is_divider(tokens) || read_puzzle_line(tokens) || read_answer(tokens) ||
        (table_ && table_->read_row(line_, last_gap_ + 1 == line_.number, reader_))) {
      return;
    }
    if (is_prose(tokens) && !has_mark(tokens, ':')) {
      table_ = Table::under(tokens);
      if (table_) {
        return reader_.end_block();
      }
    }
    std::vector<Field> fields;
    for (const auto& [label, value] : labelled_values(tokens)) {
      if (!has_only_marks(value) && !text_of(tokens).ends_with(":**")) {
        add_fields(label, value, fields);
      } else if (!label.empty()) {
        read_title(label);
      }
    }
    read_fields(fields);
  }

  /// An answer of `solve` or `solvable` is a position and a verdict. Of the indented lines below it, only the
  /// id and the puzzle count.
  bool read_answer(Tokens tokens) {
    const auto colon = std::ranges::find(tokens, ':', &Token::mark);
    const Choices verdicts{"solvable", "unsolvable", "distance", "stopped", "quick"};
    if (tokens.end() - colon < 2 || !is_one_of(colon[1].text, verdicts) ||
        !has_tiles({tokens.begin(), colon})) {
      return false;
    }
    reader_.within_scope([&] {
      std::string_view id;
      while (Lexer(lexer_).take_line().text.starts_with("  ")) {
        const Line line = lexer_.take_line();
        if (line.text.starts_with("  Id: ")) {
          id = {line.text.substr(6).begin(), line.comment.end()};
        }
        read_puzzle_line(tokens_of(line.text, line.number));
      }
      reader_.add_value({tokens.begin(), colon}, id);
    });
    return true;
  }

  /// "puzzle: 2x3 torus, stm, goal 1 2 3/4 5 0", or with "2x2x2 box" or "graph of 3 vertices 1-2 2-3" for the
  /// board.
  bool read_puzzle_line(Tokens tokens) {
    if (tokens.size() < 4 || tokens[1].mark != ':' ||
        !is_one_of(folded(tokens[0].text), {"puzzle", "board"})) {
      return false;
    }
    const Fields parts = cut_at(',', tokens.subspan(2));
    const Tokens board = parts[0];
    const bool is_graph = board.size() >= 4 && board[0].text == "graph" && board[3].text == "vertices";
    const bool names_more = names_fact(tokens.subspan(3, 1)) || (parts.size() > 1 && names_fact(parts[1]));
    const auto box = board.size() == 2 && board[1].text == "box" ? parse_box(board[0].text) : std::nullopt;
    if (!is_graph && !box && !(board.size() == 2 && is_size_word(board.first(1)) && names_more)) {
      return false;
    }
    reader_.end_block();
    document_.facts().is_on_graph = is_graph;
    std::vector<Field> fields{{{Role::size}, "size", board.first(1)},
                              {{Role::topology}, "topology", board.last(1)}};
    if (is_graph) {
      const Graph graph = board.size() == 4 ? Graph(1, {}) : read_graph(text_of(board.subspan(4)));
      if (graph.cells() != board[2].number) {
        reject_line(line_.number, "the edges do not join {} vertices", board[2].number);
      }
      document_.state_graph(graph, line_.number);
      fields.clear();
    } else if (box) {
      document_.state_graph(Graph::of_box(*box), line_.number);
      fields.clear();
    }
    for (Tokens part : std::span(parts).subspan(1)) {
      if (text_of(part).starts_with("alike ")) {
        document_.tiles = Tiles::alike;
        part = part.subspan(1);
      }
      const bool is_goal = text_of(part).starts_with("goal ");
      fields.push_back(is_goal ? Field{{Role::goal}, "goal", part.subspan(1)}
                               : Field{{Role::metric}, "metric", part});
    }
    read_fields(fields);
    reader_.end_block();
    return true;
  }

  void suggest_size(std::optional<Shape> size) {
    if (size) {
      reader_.end_block();
      document_.facts().hint = size;
      document_.expected_cells = size->cells();
    }
  }

  void read_title(Tokens title) {
    reader_.end_block();
    table_.reset();
    const Role role = name_of(text_of(title), line_.number).role;
    // Among alike tiles, a row of colours must not pass for a title.
    const std::vector<Token> words = without_marks(title);
    const bool may_be_row = document_.tiles == Tiles::alike &&
                            (title[0].kind == Kind::number || (words.size() > 2 && !is_title(title, 2)) ||
                             std::ranges::adjacent_find(words, {}, &Token::text) != words.end());
    if (role == Role::unclear && suggests_other_rules(text_of(title))) {
      reject_line(line_.number, unclear_goal);
    }
    if (may_be_row || (role >= Role::topology && words.size() == 1)) {
      reject_line(line_.number, "{} is no row of tiles or labelled value: make it a # comment",
                  excerpt(line_.text));
    }
    if (document_.goal_line != 0 || is_size_word(title)) {
      return read_fields({Field{{is_size_word(title) ? Role::size : Role::goal}, "goal", title}});
    }
    suggest_size(size_in(title));
    if (role == Role::goal) {
      document_.goal_line = line_.number;
    }
    if (role == Role::position || role >= Role::ending) {
      unclear_line_ = role == Role::ending || role == Role::unclear ? line_.number : 0;
    }
  }

  /// Makes fields of a value, of a note after it, and of a label that is a size or an id.
  void add_fields(Tokens label, Tokens value, std::vector<Field>& fields) {
    const Tokens note = note_in(value);
    const Name noted = name_of(text_of(note), line_.number);
    const Name name =
        label.empty() && noted.role == Role::goal ? noted : name_of(text_of(label), line_.number);
    const Tokens tiles = value.first(value.size() - note.size());
    for (const Tokens extra : {label, note}) {
      if (is_size_word(extra)) {
        fields.push_back({{Role::size}, "size", extra});
      } else {
        suggest_size(size_in(extra));
      }
    }
    const bool is_joined = !label.empty() && text_between(label.back(), value[0]).empty();
    if (is_joined && is_size_word(label) && size_in(label)->rows != size_in(label)->columns) {
      reject_line(line_.number, "the size {} may give the width first: write 'size: ROWSxCOLUMNS'",
                  text_of(label));
    }
    if (noted.role >= Role::unclear && name.role != Role::goal) {
      unclear_line_ = line_.number;
    } else if (name.role == Role::position || name.role == Role::goal) {
      unclear_line_ = 0;
    }
    const bool is_unnamed = name.role == Role::none || name.role == Role::id;
    if (!is_unnamed || (!label.empty() && is_remark(label, tiles))) {
      reader_.end_block();
      suggest_size(is_unnamed ? size_in(value) : std::nullopt);
      fields.push_back({name, text_of(label), is_fact(name.role) && !has_tiles(tiles) ? value : tiles});
      return;
    }
    const bool is_id = !label.empty() && !is_joined && !contains(text_between(label.back(), value[0]), "=");
    if (is_id && !is_size_word(label)) {
      fields.push_back({{Role::id}, "id", label, trimmed(text_of(label), "()")});
    }
    fields.push_back({{Role::position}, "", tiles});
  }

  /// Whether a label of no known meaning names something other than tiles, such as a date or a count.
  [[nodiscard]] bool is_remark(Tokens label, Tokens value) const {
    const Cells word = value.size() == 1 ? characters_of(value[0].text) : Cells();
    if (is_surely_position(word) || (document_.tiles == Tiles::alike && word.size() > least_cells)) {
      return false;
    }
    return count_tiles(value) < 2 || is_prose({label.begin(), value.end()});
  }

  void read_fields(const std::vector<Field>& fields) {
    reader_.read_record(fields, line_.number, [&](const Field& field, std::string_view id) {
      doubtful_line_ = std::max(doubtful_line_, unclear_line_);
      reader_.add_value(field.value, id, line_.text.empty() ? line_.comment : line_.text);
    });
  }

  Lexer lexer_;
  Reader& reader_;
  Document& document_;
  Statement line_;
  std::optional<Table> table_;
  std::size_t last_gap_ = 0;       ///< the line
  std::size_t unclear_line_ = 0;   ///< of a title that may or may not announce a goal
  std::size_t doubtful_line_ = 0;  ///< the same, once tiles follow it; a lone position is no goal either way
  std::size_t goal_comment_ = 0;   ///< the line
};

}  // namespace

void read_text(std::string_view text, Reader& reader) {
  if (trimmed(text, " \t\n").starts_with("(define")) {
    throw InputError("this is PDDL, which is not read: write the tile on each cell, row by row");
  }
  TextReader(text, reader).read_all();
}

}  // namespace tilecensus::reading
