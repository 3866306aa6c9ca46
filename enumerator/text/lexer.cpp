#include "enumerator/text/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "tilecensus/text.hpp"

namespace tilecensus::reading {
namespace {

/// A mark starts no comment in quotes, nor in "Puzzle #1", "#N/A", "50%" or "http://". It does in "3% top".
std::size_t comment_start(std::string_view line) {
  if (trimmed(line).starts_with("```")) {
    return 0;
  }
  const std::size_t last_digit = line.find_last_of("0123456789");
  for (std::size_t place = 0; place < line.size(); ++place) {
    const std::string_view before = line.substr(0, place);
    const std::string_view rest = line.substr(place);
    bool is_comment = rest.starts_with("//") && !before.ends_with(':');
    if (rest.starts_with('"')) {
      const std::size_t closing = line.find('"', place + 1);
      place = closing == std::string_view::npos ? place : closing;
    } else if (rest.starts_with('#')) {
      const bool is_id =
          has_letter(before.substr(place - std::min<std::size_t>(place, 2))) && has_digit(rest.substr(1, 1));
      const bool is_error =
          is_one_of(rest.substr(0, 4), {"#N/A", "#DIV", "#REF", "#VAL", "#NAM", "#NUM", "#NUL"});
      is_comment = !is_id && !(is_error && has_any_of(rest.substr(0, 7), "/!?"));
    } else if (rest.starts_with('%')) {
      const bool follows_digit = place > 0 && has_digit(before.substr(place - 1));
      is_comment = !follows_digit || (place > last_digit && has_letter(trimmed(rest.substr(1, 2))));
    }
    if (is_comment) {
      return place;
    }
  }
  return line.size();
}

/// The token's mark, a space, or 0 for a part of a word.
char mark_of(char ascii) {
  // clang-format off
  switch (ascii) {
    case ',': case ';': case '|': case '\t': case '/': case '"': return ascii;
    case ' ': case '\n': case '\'': case '`': return ' ';
    case ':': case '=': return ':';
    case '[': case '(': case '{': return '(';
    case ']': case ')': case '}': return ')';
    default: return 0;
  }
  // clang-format on
}

/// The length of the word that opens a text. Marks may lie within it, as in "O'Neil", "10:05", "#N/A" and 5".
std::size_t word_length(std::string_view text, bool is_quoted) {
  const auto has_digit_at = [&](std::size_t place) {
    return place < text.size() && has_digit(text.substr(place, 1));
  };
  std::size_t length = 0;
  while (length < text.size()) {
    const auto [ascii, size] = first_character(text.substr(length));
    const std::size_t next = length + size;
    const bool is_apostrophe = ascii == '\'' && next < text.size() && mark_of(text[next]) == 0;
    const bool is_time = ascii == ':' && has_digit_at(length - 1) && has_digit_at(next) &&
                         has_digit_at(next + 1) && !has_digit_at(next + 2);
    const bool is_inner = is_apostrophe || is_time || (ascii == '/' && text.starts_with('#'));
    if (mark_of(ascii) != 0 && !is_inner && (ascii != '"' || is_quoted)) {
      break;
    }
    length = next;
  }
  return length;
}

}  // namespace

Token typed(std::string_view word, std::uint32_t line) {
  Token token{.text = word, .line = line};
  const char* const end = word.data() + word.size();
  if (const auto [stop, error] = std::from_chars(word.data(), end, token.number);
      stop == end && error == std::errc()) {
    token.kind = Kind::number;  // Most words are plain digits.
    return token;
  }
  token.number = 0;
  const std::string plain = folded(word);
  if (const auto number = exact_number(plain); number && std::in_range<std::uint32_t>(*number)) {
    token.kind = Kind::number;
    token.number = static_cast<std::uint32_t>(*number);
  } else if (has_only(plain, "_-.*x?") ||
             is_one_of(plain, {"blank", "empty", "none", "null", "nil", "nan", "na", "-1"})) {
    token.kind = Kind::blank;
  } else if (plain.size() == 1 && plain >= "a" && plain <= "z") {
    token.kind = Kind::letter;
    token.number = static_cast<std::uint32_t>(10 + plain.front() - 'a');
  }
  return token;
}

Line Lexer::take_line() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  const std::size_t comment = is_quoted_ ? line.size() : comment_start(line);
  return {std::exchange(line_, line_ + step_), line.substr(0, comment), line.substr(comment)};
}

void Lexer::add_tokens(const Line& line, std::vector<Token>& tokens) {
  for (std::string_view rest = line.text; !rest.empty();) {
    const Character first = first_character(rest);
    char mark = mark_of(first.ascii);
    const std::string_view text = rest.substr(0, mark == 0 ? word_length(rest, is_quoted_) : first.size);
    rest.remove_prefix(text.size());
    is_quoted_ = is_quoted_ != (mark == '"');
    if (mark == '(' && !is_quoted_ && ++open_brackets_ > max_nesting) {
      reject_line(line.number, "the brackets nest more than {} levels deep", max_nesting);
    }
    if (mark == ')' && !is_quoted_ && open_brackets_ > 0) {
      --open_brackets_;
    } else if (mark == ')' && tokens.size() == 1) {
      mark = ':';  // "1)" is a label.
    }
    if (mark != ' ') {
      tokens.push_back(mark == 0 ? typed(text, line.number) : Token{text, Kind::mark, mark, 0, line.number});
    }
    if (tokens.size() > max_text_items) {
      reject_line(line.number, "a line or a list has more than {} words and marks", max_text_items);
    }
  }
}

Statement Lexer::take_statement() {
  Statement statement{take_line(), {}};
  std::vector<Token>& tokens = statement.tokens;
  tokens.reserve(std::min<std::size_t>(statement.text.size(), 32));
  add_tokens(statement, tokens);
  const auto goes_on = [&] {
    return is_quoted_ || open_brackets_ > 0 ||
           (tokens.size() > 1 && tokens.back().mark == '/' && tokens[tokens.size() - 2].kind != Kind::word);
  };
  while (goes_on() && !is_done()) {
    if (is_quoted_) {
      tokens.push_back({{rest_.data() - 1, 1}, Kind::mark, '/', 0, line_});
    }
    add_tokens(take_line(), tokens);
  }
  if (is_quoted_ || open_brackets_ > 0) {
    reject_line(statement.number, "a {} opens here and is never closed", is_quoted_ ? "quote" : "bracket");
  }
  return statement;
}

std::vector<Token> tokens_of(std::string_view text, std::uint32_t line) {
  std::vector<Token> tokens;
  Lexer("").add_tokens({line, text, ""}, tokens);
  return tokens;
}

std::vector<Statement> lines_of(std::string_view text) {
  if (text.size() > std::size_t{1} << 20U) {
    throw InputError("the text is too long for a table: the limit is 1 MiB");
  }
  std::vector<Statement> lines;
  for (Lexer lexer(text); !lexer.is_done();) {
    const Line line = lexer.take_line();
    lines.push_back({line, tokens_of(line.text, line.number)});
  }
  return lines;
}

std::string_view text_of(Tokens tokens) {
  return tokens.empty() ? "" : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

std::string_view text_between(const Token& first, const Token& second) {
  return {first.text.end(), second.text.begin()};
}

std::size_t count_of(Kind kind, Tokens tokens) {
  return static_cast<std::size_t>(std::ranges::count(tokens, kind, &Token::kind));
}

bool has_mark(Tokens tokens, char mark) {
  return std::ranges::find(tokens, mark, &Token::mark) != tokens.end();
}

std::vector<Token> without_marks(Tokens tokens) {
  std::vector<Token> words(tokens.begin(), tokens.end());
  std::erase_if(words,
                [](const Token& token) { return token.kind == Kind::mark || token.kind == Kind::empty; });
  return words;
}

char separator_of(Tokens tokens) {
  for (const char separator : {'|', ';', ',', '\t'}) {
    if (has_mark(tokens, separator) && cut_at(separator, tokens).size() > 1) {
      return separator;
    }
  }
  return ' ';
}

Fields cut_at(char mark, Tokens tokens) {
  Fields fields;
  const auto add = [&](Tokens field) {
    const bool is_in_quotes = field.size() > 1 && field.front().mark == '"' && field.back().mark == '"';
    if (mark != ' ' || !field.empty()) {
      fields.push_back(is_in_quotes ? field.subspan(1, field.size() - 2) : field);
    }
  };
  auto begin = tokens.begin();
  bool is_quoted = false;
  int depth = 0;
  for (auto token = begin; token != tokens.end(); ++token) {
    const bool is_cut = token->mark == (mark == ' ' ? '\t' : mark);
    const bool follows_space = mark == ' ' && token != begin && !text_between(*(token - 1), *token).empty();
    if ((is_cut || follows_space) && !is_quoted && depth <= 0) {
      add({begin, token});
      begin = is_cut ? token + 1 : token;
    }
    is_quoted = is_quoted != (token->mark == '"');
    depth += token->mark == '(' && !is_quoted ? 1 : 0;
    depth -= token->mark == ')' && !is_quoted ? 1 : 0;
  }
  add({begin, tokens.end()});
  return fields;
}

std::vector<Token> dashed_parts(const Token& word) {
  std::vector<Token> parts;
  std::string_view rest = word.kind == Kind::word ? word.text : "";
  for (std::size_t length = 0; !rest.empty();) {
    const Character next = length < rest.size() ? first_character(rest.substr(length)) : Character{'-', 0};
    if (!has_any_of({&next.ascii, 1}, "-<>")) {
      length += next.size;
      continue;
    }
    if (length > 0 || parts.empty()) {
      parts.push_back(typed(rest.substr(0, length), word.line));
    }
    rest.remove_prefix(std::exchange(length, 0) + next.size);
  }
  const auto is_short = [](const Token& part) {
    return part.kind != Kind::word && !part.text.empty() && part.number < 100;
  };
  return parts.size() > 1 && std::ranges::all_of(parts, is_short) ? parts : std::vector<Token>();
}

bool is_rule(Tokens tokens) {
  const std::string text = folded(text_of(tokens));
  const bool has_line = contains(text, "---") || contains(text, "*****") || contains(text, "_____") ||
                        has_any_of(text, "+=~") || (contains(text, "-") && contains(text, "|"));
  return has_line && has_only(text, "-+=~*_:| \t");
}

bool is_title(Tokens tokens, std::size_t shortest_row) {
  std::size_t words = 0;
  std::size_t letters = 0;
  std::size_t numbers = 0;
  std::size_t in_a_row = 0;
  const Token* previous = nullptr;
  for (const Token& token : tokens) {
    if (token.kind == Kind::mark) {
      continue;
    }
    // A date or a count with grouped digits is one number: "1/2/2024", "1,234,567".
    const std::string_view gap = in_a_row > 0 ? text_between(*previous, token) : "";
    const bool goes_on = gap == "/" || (gap == "," && token.text.size() == 3);
    if (token.kind != Kind::number && has_letter(token.text)) {
      ++(token.kind == Kind::word ? words : letters);
      in_a_row = 0;
    } else if (!goes_on && (token.kind == Kind::number || has_digit(token.text))) {
      ++numbers;
      in_a_row += token.kind == Kind::number ? 1 : 0;
    }
    if (in_a_row == shortest_row) {
      return false;
    }
    previous = &token;
  }
  return words > 0 && words + letters >= numbers;
}

}  // namespace tilecensus::reading
