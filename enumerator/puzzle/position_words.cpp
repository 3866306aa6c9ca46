#include "enumerator/puzzle/position_words.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <string>
#include <vector>

#include "enumerator/puzzle/text_lines.hpp"

namespace tilecensus {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::string_view blank_marks = "_-.*xX";
constexpr std::string_view between_words = " \t,;|/\"'`[](){}";
constexpr std::size_t fewest_cells = 4;

bool is_cell(std::string_view word) {
  return cell_number(word).has_value();
}

/// A whole position in one word. Its characters all differ, which those of a long number seldom do.
bool is_one_word_position(std::string_view word) {
  constexpr std::size_t shortest = 8;  // Longer than any tile.
  if (word.size() < shortest || !is_run_together(word)) {
    return false;
  }
  std::string characters(word);
  std::ranges::sort(characters);
  return has_any_of(word, "1") && has_any_of(word, "2") &&
         std::ranges::adjacent_find(characters) == characters.end();
}

}  // namespace

std::optional<std::uint32_t> cell_number(std::string_view word) {
  if (const std::optional<std::uint32_t> tile = whole_number(word)) {
    return tile;
  }
  constexpr std::array<std::string_view, 8> blank_names{"blank", "empty", "none", "null",
                                                        "nil",   "nan",   "na",   "-1"};
  const std::string lower = lower_case(word);
  if (has_only(word, blank_marks) || std::ranges::find(blank_names, lower) != blank_names.end()) {
    return 0;
  }
  if (lower.size() == 1 && has_only(lower, hex_digits)) {
    return static_cast<std::uint32_t>(hex_digits.find(lower));
  }
  return std::nullopt;
}

bool is_run_together(std::string_view word) {
  return word.size() > 1 && std::ranges::all_of(word, [](const char& letter) {
           return is_cell({&letter, 1});
         });
}

bool is_mostly_cells(std::string_view text, std::size_t least) {
  const std::vector<std::string_view> words = words_of(text, between_words);
  return words.size() >= least &&
         2 * static_cast<std::size_t>(std::ranges::count_if(words, is_cell)) > words.size();
}

bool could_be_position(std::string_view text) {
  return is_mostly_cells(text, fewest_cells) || is_one_word_position(trimmed(text, between_words));
}

bool is_prose(std::string_view text) {
  std::size_t texts = 0;
  std::size_t numbers = 0;
  std::size_t run = 0;
  for (const std::string_view word : words_of(text, between_words)) {
    const auto digits =
        std::ranges::count_if(word, [](char letter) { return letter >= '0' && letter <= '9'; });
    const bool is_number = whole_number(word) || (is_run_together(word) && digits > 0 && word.size() > 2);
    run = is_number || cell_number(word) == 0U ? run + 1 : 0;
    if (run >= fewest_cells || is_one_word_position(word)) {
      return false;
    }
    const bool is_text = !is_number && !is_cell(word) && has_letter(word);
    const bool continues_date = word.data() != text.data() && *std::prev(word.data()) == '/';
    numbers += is_number && !continues_date ? 1 : 0;
    texts += is_text && static_cast<std::size_t>(digits) * 2 <= word.size() + 1 ? 1 : 0;
  }
  return texts > 0 && texts >= numbers;
}

}  // namespace tilecensus
