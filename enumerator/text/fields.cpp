#include "enumerator/text/fields.hpp"

#include <algorithm>
#include <utility>

namespace tilecensus::reading {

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
