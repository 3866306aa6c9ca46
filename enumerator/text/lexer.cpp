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

/// The length of the word that opens a text. Marks may lie within it, as in "O'Neil", "10:05" and 5".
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
    if (mark_of(ascii) != 0 && !is_apostrophe && !is_time && (ascii != '"' || is_quoted)) {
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

}  // namespace tilecensus::reading
