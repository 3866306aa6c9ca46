// Each statement is a rule, a row under named columns, a title, or values that may have labels.
#include <algorithm>
#include <utility>

#include "enumerator/text/positions/columns.hpp"

namespace tilecensus::reading {
namespace {

bool is_plain_word(const Token& token) {
  return token.kind == Kind::word && !has_digit(token.text);
}

bool holds_tiles(Tokens value) {
  const Cells cells = without_marks(cells_of(value));
  return (count_of(Kind::number, cells) + count_of(Kind::blank, cells) > 1 ||
          count_of(Kind::letter, cells) > 2) &&
         !is_prose(value);
}

class TextReader {
 public:
  explicit TextReader(Reader& reader) : reader_(reader), document_(reader.document) {}

  void read(const Statement& statement, bool is_last) {
    line_ = statement;
    is_last_ = is_last;
    const Tokens tokens = statement.tokens;
    if (!statement.comment.empty()) {
      const std::vector<Token> comment = tokens_of(trimmed(statement.comment, "#%/ "), line_.number);
      role_of(statement.comment, Wording::prose, line_.number);
      if (!read_puzzle_line(comment)) {
        suggest_size(size_in(comment));
      }
    }
    if (std::ranges::all_of(tokens, [](const Token& token) { return token.kind == Kind::mark; })) {
      if (statement.comment.empty()) {
        reader_.block.add({});
        last_gap_ = line_.number;
      }
    } else if (!is_divider(tokens) && !read_puzzle_line(tokens) &&
               !(header_ && read_row(header_, statement, last_gap_ + 1 == line_.number, reader_))) {
      has_mark(tokens, ':') ? read_labelled(tokens) : read_unlabelled(tokens);
    }
  }

  /// An answer of `solve` or `solvable` is a position and a verdict. Of the indented lines below it, only
  /// the id and the puzzle count. Gives false for any other statement.
  bool read_answer(const Statement& statement, Lexer& rest) {
    const Tokens tokens = statement.tokens;
    const auto colon = std::ranges::adjacent_find(tokens, [](const Token& mark, const Token& word) {
      return mark.mark == ':' &&
             is_one_of(word.text, {"solvable", "unsolvable", "distance", "stopped", "quick"});
    });
    const Tokens position(tokens.begin(), colon);
    if (colon == tokens.end() || has_mark(position, ':') || !holds_tiles(position)) {
      return false;
    }
    line_ = statement;
    reader_.block.end();
    document_.within_scope([&] {
      std::string_view id;
      while (Lexer(rest).take_line().text.starts_with("  ")) {
        const Line line = rest.take_line();
        id = line.text.starts_with("  Id: ") ? std::string_view(line.text.begin() + 6, line.comment.end())
                                             : id;
        read_puzzle_line(tokens_of(line.text, line.number));
      }
      add_tiles(position, std::string(id));
      reader_.block.end();
    });
    return true;
  }

 private:
  /// Among alike tiles, single dashes may be cells.
  [[nodiscard]] bool is_divider(Tokens tokens) const {
    if (count_of(Kind::number, tokens) > 0) {
      return false;
    }
    const Cells cells = without_marks(tokens);
    const bool is_only_blanks = count_of(Kind::blank, cells) == cells.size() && cells.size() > 1;
    return document_.is_alike() ? is_rule(tokens) && !(is_only_blanks && cells[0].text.size() == 1)
                                : is_rule(tokens) || (is_only_blanks && header_);
  }

  void suggest_size(std::optional<StatedSize> size) {
    if (size) {
      reader_.block.end();
      document_.facts.hint = *size;
    }
  }

  void state(Role role, std::string_view label, Tokens value) {
    if (role == Role::goal && (holds_tiles(value) || is_run_together(value))) {
      reader_.block.end();
      document_.goal_line = line_.number;
      add_tiles(value, "");
    } else if (!reader_.state_fact(role, value, line_.number)) {
      reject_fact(line_.number, label, text_of(value), role);
    }
  }

  /// "puzzle: 2x3 torus, stm, goal 1 2 3/4 5 0", or with "graph of 3 vertices 1-2 2-3" for the board.
  bool read_puzzle_line(Tokens tokens) {
    if (tokens.size() < 4 || tokens[1].mark != ':' || folded(tokens[0].text) != "puzzle") {
      return false;
    }
    const Fields parts = cut_at(',', tokens.subspan(2));
    const Tokens board = parts[0];
    const bool is_graph = board.size() >= 4 && board[0].text == "graph" && board[3].text == "vertices";
    if (!is_graph &&
        (board.size() != 2 || !size_in(board.first(1)) ||
         !(find_topology(board[1].text) || (parts.size() > 1 && find_metric(text_of(parts[1])))))) {
      return false;
    }
    reader_.block.end();
    document_.facts.is_on_graph = is_graph;
    document_.facts.graph = nullptr;
    if (is_graph) {
      document_.facts.graph =
          std::make_shared<Graph>(board.size() == 4 ? Graph(1, {}) : read_graph(text_of(board.subspan(4))));
      document_.state_size({1, board[2].number}, line_.number);
    } else {
      state(Role::size, "size", board.first(1));
      state(Role::topology, "topology", board.last(1));
    }
    for (Tokens part : std::span(parts).subspan(1)) {
      if (text_of(part).starts_with("alike ")) {
        document_.facts.tiles = Tiles::alike;
        part = part.subspan(1);
      }
      text_of(part).starts_with("goal ") ? state(Role::goal, "goal", part.subspan(1))
                                         : state(Role::metric, "metric", part);
    }
    reader_.block.end();
    return true;
  }

  void read_title(Tokens title, Wording wording) {
    reader_.block.end();
    if (document_.goal_line != 0 && reader_.state_fact(Role::goal, title, line_.number)) {
      return;
    }
    suggest_size(size_in(title));
    header_ = header_in(title);
    const Role role = header_ ? Role::none : role_of(text_of(title), wording, line_.number);
    if (role >= Role::topology || (role == Role::position && document_.goal_line != 0)) {
      reject_line(line_.number, "it is unclear what {} is about: put each value after its label",
                  excerpt(text_of(title)));
    }
    document_.goal_line = role == Role::goal ? line_.number : document_.goal_line;
    if (role != Role::none) {
      unclear_line_ = role == Role::unclear ? line_.number : 0;
    }
  }

  void add_tiles(Tokens value, std::string id) {
    if (unclear_line_ != 0) {
      reject_line(unclear_line_,
                  "it is unclear what the goal is: put it under 'goal:', not side by side with a start, "
                  "or make this line a # comment");
    }
    // With a label, or with nothing to count, "1230" is a position.
    const bool is_only_tiles = is_run_together(value) && (is_last_ || has_any_of(line_.text, ":="));
    reader_.add_value(value, std::move(id), is_only_tiles ? "" : line_.text);
  }

  /// Tiles, with a size, an id or a note beside them.
  void read_tiles(Tokens value, std::string id) {
    const auto opening = std::ranges::find(value.rbegin(), value.rend(), '(', &Token::mark).base();
    const bool ends_in_brackets = value.back().mark == ')' && opening != value.begin();
    const Tokens last = ends_in_brackets ? Tokens(opening - 1, value.end()) : value.last(1);
    const Tokens first = value.first(
        value.size() > 3 && value[0].mark == '(' && value[2].mark == ')' && value[3].mark == 0 ? 3 : 1);
    const auto is_size = [](Tokens part) {
      return part.size() <= 5 && count_of(Kind::number, part) < without_marks(part).size() && only_size(part);
    };
    const Tokens before_last = value.first(value.size() - last.size());
    if (first.size() == 3 && is_size(first) && size_in(first)->rows != size_in(first)->columns &&
        text_between(value[2], value[3]).empty()) {
      reject_line(line_.number, "the size {} may give the width first: write 'size: ROWSxCOLUMNS'",
                  first[1].text);
    }
    if (is_size(first) && (value.size() == 1 ? document_.is_alike() : holds_tiles(value.subspan(1)))) {
      state(Role::size, "size", first);
      value = value.subspan(first.size());
    } else if (first.size() == 3) {
      id = first[1].text;
      value = value.subspan(3);
    } else if ((is_size(last) || (ends_in_brackets && is_prose(last))) && holds_tiles(before_last)) {
      const Role role = is_size(last) ? Role::size : role_of(text_of(last), Wording::prose, line_.number);
      if (role == Role::goal) {
        return state(role, "goal", before_last);
      }
      if (role == Role::size && size_in(last)) {
        state(role, "size", last);
      }
      suggest_size(size_in(last));
      unclear_line_ = role == Role::unclear ? line_.number : unclear_line_;
      value = before_last;
    }
    if (!value.empty()) {
      add_tiles(value, std::move(id));
    }
  }

  /// Words that open the line may be a label without its colon.
  void read_unlabelled(Tokens tokens) {
    const Tokens words(tokens.begin(), std::ranges::find_if_not(tokens, is_plain_word));
    const Tokens rest = bare(tokens.subspan(
        words.size() +
        (words.size() < tokens.size() && has_any_of(tokens[words.size()].text, ",;\t") ? 1 : 0)));
    const Role first = words.empty() ? Role::none : role_of(words[0].text, Wording::prose, line_.number);
    if (is_fact(first) && reader_.state_fact(first, tokens.subspan(1), line_.number)) {
      return;
    }
    if (!words.empty() && holds_tiles(rest) &&
        (role_of(text_of(words), Wording::prose, line_.number) != Role::none)) {
      return read_values({{words, rest}});
    }
    if (!is_prose(tokens)) {
      return read_tiles(tokens, "");
    }
    // Among alike tiles, a row of colours must not pass for a title.
    const Cells cells = without_marks(tokens);
    if (document_.is_alike() && (cells[0].kind == Kind::number ||
                                 std::ranges::adjacent_find(cells, {}, &Token::text) != cells.end())) {
      reject_line(line_.number, "{} is not a row of tiles: write numbers, or make it a # comment",
                  excerpt(line_.text));
    }
    read_title(tokens, Wording::prose);
  }

  /// A label is all before the first colon, unless that holds tiles, and the last words before any other.
  void read_labelled(Tokens tokens) {
    std::vector<std::pair<Tokens, Tokens>> values(1);
    auto begin = tokens.begin();
    for (auto colon = begin;
         (colon = std::ranges::find(begin, tokens.end(), ':', &Token::mark)) != tokens.end();
         begin = colon + 1) {
      const bool is_all_label =
          begin == tokens.begin() &&
          (!holds_tiles({begin, colon}) || only_size({begin, colon}) || bounds_in({begin, colon}));
      auto label = is_all_label ? begin : colon;
      while (label - begin > 1 &&
             (is_plain_word(*(label - 1)) || (label == colon && (label - 1)->kind == Kind::letter))) {
        --label;
      }
      values.back().second = bare({begin, label});
      values.push_back({{label, colon}, {}});
    }
    // A last comma on a row of a grid may stand before its blank.
    const Tokens last(begin, tokens.end());
    values.back().second = has_mark(last, ')') || has_mark(last, ';') ? bare(last) : last;
    read_values(values);
  }

  /// "int a[2][3]".
  static std::optional<StatedSize> bounds_in(Tokens label) {
    const Tokens bounds = label.last(std::min<std::size_t>(label.size(), 6));
    return label.size() > 6 && bounds[0].mark == '(' && bounds[3].mark == '(' ? only_size(bounds)
                                                                              : std::nullopt;
  }

  /// Gives true if the label is a size, and does not merely mention one.
  bool read_size_in(Tokens label) {
    if (count_of(Kind::number, label) < without_marks(label).size() && only_size(label)) {
      state(Role::size, "size", label);
      return true;
    }
    suggest_size(bounds_in(label) ? bounds_in(label) : size_in(label));
    return false;
  }

  /// A labelled date, or a count with grouped digits.
  [[nodiscard]] bool is_one_figure(Tokens label, Tokens value) const {
    return !label.empty() && role_of(text_of(label), Wording::name, line_.number) == Role::none &&
           cut_at(' ', value).size() == 1 &&
           (has_mark(value, '/') || (value.back().text.size() == 3 && !document_.is_alike())) &&
           is_prose({label.begin(), value.end()});
  }

  /// Facts and an id hold for the tiles of their line, wherever in it they stand.
  void read_values(const std::vector<std::pair<Tokens, Tokens>>& values) {
    std::string id;
    std::vector<std::pair<Role, Tokens>> positions;
    for (const auto& [label, value] : values) {
      const Name name = name_of(text_of(label), line_.number);
      const bool is_size = read_size_in(label);
      if (value.empty() && !label.empty()) {
        read_title(label, Wording::name);
      } else if (name.role == Role::id) {
        id = text_of(value);
      } else if (name.role == Role::unclear) {
        reject_fact(line_.number, text_of(label), text_of(value), Role::goal);
      } else if ((name.role == Role::goal && holds_tiles(value)) ||
                 (name.position_precedence > 1 && is_run_together(value))) {
        positions.emplace_back(name.role, value);
      } else if (is_fact(name.role)) {
        state(name.role, text_of(label), value);
      } else if (name.role == Role::position && only_size(value) && size_in(value)) {
        state(Role::size, "size", value);
      } else if (name.role != Role::result && !is_one_figure(label, value) && holds_tiles(value)) {
        if (id.empty() && name.role == Role::none && !is_size && !has_mark(value, '(')) {
          id = text_of(without_marks(label));
        }
        positions.emplace_back(name.role, value);

      } else if (!label.empty()) {
        reader_.block.end();
        suggest_size(size_in(value));
      }
    }
    for (const auto& [role, value] : positions) {
      read_position(role, value, id);
    }
  }

  void read_position(Role role, Tokens value, const std::string& id) {
    if (role != Role::none) {
      reader_.block.end();
      unclear_line_ = 0;
    }
    if (role == Role::goal) {
      state(role, "goal", value);
    } else {
      read_tiles(value, id);
    }
  }

  Reader& reader_;
  Document& document_;
  Line line_;
  bool is_last_ = false;
  std::optional<Header> header_;
  std::size_t last_gap_ = 0;      ///< the line
  std::size_t unclear_line_ = 0;  ///< of a title that may or may not announce a goal
};

}  // namespace

void read_text(std::string_view text, Reader& reader) {
  if (trimmed(text, " \t\n").starts_with("(define")) {
    throw InputError("this is PDDL, which is not read: write the tile on each cell, row by row");
  }
  TextReader lines(reader);
  for (Lexer lexer(text.substr(0, text.find_last_not_of('\n') + 1)); !lexer.is_done();) {
    if (const Statement statement = lexer.take_statement(); !lines.read_answer(statement, lexer)) {
      lines.read(statement, lexer.is_done());
    }
  }
  reader.block.end();
}

}  // namespace tilecensus::reading
