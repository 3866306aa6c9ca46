#include "enumerator/text/words.hpp"

#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "tilecensus/text.hpp"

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

constexpr std::string_view unknown_character = "\ufffd";

/// The name for iconv. Windows-1252 takes in ASCII and Latin-1.
std::string encoding_of(std::string_view bytes) {
  // libmagic calls a text binary if it has a control character, such as the end mark of DOS, or only one
  // byte.
  std::string sample = fmt::format("{} ", bytes);
  std::ranges::replace_if(
      sample, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  const std::size_t size = sample.size();  // Left to itself, it looks at the first 64 KiB.
  const std::unique_ptr<magic_set, void (*)(magic_t)> magic(
      magic_open(MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_SOFT |
                 (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING)),
      magic_close);
  const bool is_ready = magic && magic_load(magic.get(), "/dev/null") == 0 &&  // The test needs no database.
                        magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &size) == 0;
  const char* const name = is_ready ? magic_buffer(magic.get(), sample.data(), size) : nullptr;
  if (name == nullptr) {
    throw std::runtime_error("libmagic could not tell the encoding of the text");
  }
  return is_one_of(name, {"utf-8", "utf-16le", "utf-16be"}) ? name : "windows-1252";
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("utf-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw InputError(
        fmt::format("this system cannot read the encoding {}: save the text as UTF-8", encoding));
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(3 * bytes.size(), '\0');       // No byte takes more than three in UTF-8.
  char* input = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* output = text.data();
  std::size_t output_left = text.size();
  for (std::size_t left = bytes.size(); iconv(opened, &input, &left, &output, &output_left) == SIZE_MAX;
       ++input, --left) {
    output = std::ranges::copy(unknown_character, output).out;
  }
  text.resize(static_cast<std::size_t>(output - text.data()));
  return text;
}

/// What stands for a character that is not printable ASCII.
std::string_view cleaned_character(std::string_view character) {
  if (contains("\x1a\ufeff\u00ad\u200b\u200e\u200f\u2060", character)) {
    return "";  // The end mark of DOS, and what has no width.
  }
  if (contains("\r\n\u0085\u2028\u2029", character)) {
    return "\n";
  }
  if (character < "\t") {
    throw InputError("this is binary data, not text: save it as plain text or CSV");
  }
  // Control characters must not reach a terminal.
  const std::string_view shown = character < "\u00a0" ? unknown_character : character;
  return contains("\f\v", character) ? " " : shown;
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

std::string cleaned(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  for (char previous = ' '; !text.empty();) {
    const char lead = text.front();
    const bool is_printable = (lead >= ' ' && lead <= '~') || lead == '\t';
    const std::size_t size = is_printable ? 1 : first_character(text).size;
    if (is_printable) {
      clean += lead;
    } else if (lead != '\0' && (lead != '\n' || previous != '\r')) {  // Zero bytes are padding.
      clean += cleaned_character(text.substr(0, size));
    }
    previous = lead == '\0' ? previous : lead;
    text.remove_prefix(size);
  }
  return clean;
}

std::string decoded(std::string_view bytes) {
  if (bytes.size() > max_text_bytes) {
    throw InputError(fmt::format("the text is too long: the limit is {} MiB", max_text_bytes >> 20U));
  }
  std::string text = cleaned(to_utf8(bytes, encoding_of(bytes)));
  if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > max_text_lines) {
    throw InputError(fmt::format("the text is too long: the limit is {} lines", max_text_lines));
  }
  return text;
}

}  // namespace tilecensus::reading
