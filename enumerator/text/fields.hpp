// What all tables have in common: fields, rules and titles.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "enumerator/text/lexer.hpp"

namespace tilecensus::reading {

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
