// From text to statements, fields and typed tokens. Tokens point into the text, so names stay as written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "enumerator/text/words.hpp"

namespace tilecensus::reading {

enum class Kind : std::uint8_t {
  number,  ///< a whole number of up to 32 bits
  blank,   ///< a mark such as _ or null
  letter,  ///< one alone, whose number counts on from a = 10
  word,
  empty,  ///< a field with nothing in it; the lexer makes none
  mark,   ///< punctuation
};

struct Token {
  std::string_view text;
  Kind kind = Kind::word;
  /// A separator , ; | or tab, or one of / : " ( and ). All brackets are round, and = is a colon.
  char mark = 0;
  std::uint32_t number = 0;
  std::uint32_t line = 0;
};

using Tokens = std::span<const Token>;

/// A number, a blank, a letter or a word.
Token typed(std::string_view word, std::uint32_t line);

struct Line {
  std::uint32_t number = 0;  ///< from 1
  std::string_view text;     ///< up to its comment
  std::string_view comment;  ///< with its mark: #, %, // or a Markdown code fence
};

/// A line, with as many more as it takes to close its brackets and quotes, or to follow a last slash.
struct Statement : Line {
  std::vector<Token> tokens;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}
  /// For a text that lies within one line of a file, as a JSON string does.
  Lexer(std::string_view text, std::uint32_t line) : rest_(text), line_(line), step_(0) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  Line take_line();
  /// A line end within quotes is a slash.
  Statement take_statement();
  void add_tokens(const Line& line, std::vector<Token>& tokens);

 private:
  std::string_view rest_;
  std::uint32_t line_ = 1;
  std::uint32_t step_ = 1;
  std::size_t open_brackets_ = 0;
  bool is_quoted_ = false;
};

/// The tokens of a text within one line. Its brackets and quotes need not close.
std::vector<Token> tokens_of(std::string_view text, std::uint32_t line);
/// Each line by itself, for a table. Throws InputError past 1 MiB.
std::vector<Statement> lines_of(std::string_view text);

using Fields = std::vector<Tokens>;

/// The text from the first token to the last.
std::string_view text_of(Tokens tokens);
/// The text between two tokens.
std::string_view text_between(const Token& first, const Token& second);
std::size_t count_of(Kind kind, Tokens tokens);
bool has_mark(Tokens tokens, char mark);
std::vector<Token> without_marks(Tokens tokens);

/// The strongest separator outside quotes, or else a space.
char separator_of(Tokens tokens);
/// The pieces between the marks, outside quotes and brackets, each without the quotes round it. Empty pieces
/// count. A space stands for any run of spaces and tabs.
Fields cut_at(char mark, Tokens tokens);

/// The parts of "1-6-4" or "0->1". A word with any other part, such as a year, has none.
std::vector<Token> dashed_parts(const Token& word);

/// A line of dashes and the like, which only divides a table.
bool is_rule(Tokens tokens);
/// A title has a word, no more numbers than words, and fewer numbers in a row than the `shortest_row` of
/// data.
bool is_title(Tokens tokens, std::size_t shortest_row);

}  // namespace tilecensus::reading
