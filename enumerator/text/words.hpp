// From the bytes of a file to UTF-8, small questions about that text, and the wording of a refusal.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "tilecensus/errors.hpp"

namespace tilecensus::reading {

using Choices = std::initializer_list<std::string_view>;

struct Character {
  char ascii = 0;        ///< itself or its look-alike; failing that, its first byte
  std::size_t size = 1;  ///< in bytes
};

/// Typographic spaces, dashes and quotes, box drawing and full-width forms have look-alikes. Other symbols
/// look like the blank, '_'.
Character first_character(std::string_view text);
/// The text for comparing: ASCII in lower case, with look-alikes.
std::string folded(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view padding = " \t");
bool contains(std::string_view text, std::string_view part);
bool has_any_of(std::string_view text, std::string_view characters);
bool has_only(std::string_view text, std::string_view characters);
bool is_one_of(std::string_view word, Choices choices);
bool has_digit(std::string_view text);
/// Any character outside ASCII that has no look-alike is a letter.
bool has_letter(std::string_view text);

/// "7" and "07", and as numeric software saves them: "7.", "7.0" and "7.000e+00", which are exact only below
/// 2^53.
std::optional<std::uint64_t> exact_number(std::string_view word);

/// The start of a user's text, in quotes, fit for a one-line message.
std::string excerpt(std::string_view text);

/// Throws InputError("line N: cause").
template <typename... Values>
[[noreturn]] void reject_line(std::size_t line, fmt::format_string<const Values&...> cause,
                              const Values&... values) {
  throw InputError(fmt::format("line {}: {}", line, fmt::format(cause, values...)));
}

/// libmagic names the encoding, and iconv converts it. Throws InputError for binary data, or past a limit of
/// size.
std::string decoded(std::string_view bytes);

/// UTF-8 with "\n" line ends, and without other control characters than tabs. Throws InputError for binary
/// data.
std::string cleaned(std::string_view text);

}  // namespace tilecensus::reading
