#include "enumerator/text/words.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "tilecensus/errors.hpp"

namespace tilecensus::reading {
namespace {

char look_alike(std::string_view character) {
  static constexpr auto families = std::to_array<std::pair<std::string_view, char>>({
      {"\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", ' '},
      {"‐‑‒–—―−─━═", '-'},
      {"│┃║¦", '|'},
      {"“”„«»", '"'},
      {"‘’", '\''},
      {"×✕", 'x'},
      {"·•", '_'},
      {"→←↔", '>'},
  });
  for (const auto& [members, ascii] : families) {
    if (contains(members, character)) {
      return ascii;
    }
  }
  if (character >= "！" && character <= "～") {  // Full-width forms come in the order of ASCII, 64 to a byte.
    return static_cast<char>(' ' + (character[1] == '\xbd' ? 64 : 0) + (character[2] - '\x80'));
  }
  if (character >= "─" && character <= "╿") {
    return '+';
  }
  return character >= "∀" && character <= "⯿" ? '_' : character.front();
}

}  // namespace

Character first_character(std::string_view text) {
  const auto size = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text.front())));
  return size < 2 || size > text.size() ? Character{text.front()}
                                        : Character{look_alike(text.substr(0, size)), size};
}

std::string folded(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto [ascii, size] = first_character(text);
    plain += ascii >= 'A' && ascii <= 'Z' ? static_cast<char>(ascii - 'A' + 'a') : ascii;
    text.remove_prefix(size);
  }
  return plain;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool has_only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

bool is_one_of(std::string_view word, Choices choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, [](char letter) { return letter >= '0' && letter <= '9'; });
}

bool has_letter(std::string_view text) {
  return std::ranges::any_of(
      folded(text), [](unsigned char letter) { return (letter >= 'a' && letter <= 'z') || letter > '~'; });
}

std::optional<std::uint64_t> exact_number(std::string_view word) {
  const auto is_read_as = [&](auto& number) {
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && stop == word.data() + word.size();
  };
  if (std::uint64_t plain = 0; is_read_as(plain)) {
    return plain;
  }
  double value = 0;
  const bool is_decimal = has_digit(word.substr(0, 1)) && has_any_of(word, ".+");  // "1e2" is hex.
  const bool is_whole = is_decimal && is_read_as(value) && value == std::floor(value) && value < 0x1p53;
  return is_whole ? std::optional(static_cast<std::uint64_t>(value)) : std::nullopt;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 32;
  std::string shown;
  for (text = trimmed(text); !text.empty() && shown.size() < longest;) {
    const std::string_view character = text.substr(0, first_character(text).size);
    shown += character < " " ? " " : character;
    text.remove_prefix(character.size());
  }
  return fmt::format("'{}{}'", shown, text.empty() ? "" : "...");
}

void reject_line(std::size_t line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

}  // namespace tilecensus::reading
