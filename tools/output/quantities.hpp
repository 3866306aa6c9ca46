// Counts, sizes, durations, rates and text, as people type them and like to read them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tilecensus::tools {

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

inline std::string replaced(std::string_view text, char letter, std::string_view replacement) {
  std::string result;
  for (const char& next : text) {
    result += next == letter ? replacement : std::string_view(&next, 1);
  }
  return result;
}

using Units = std::map<std::string, double, std::less<>>;

/// The text must hold nothing else.
template <typename Number = std::uint64_t>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Removes the longest prefix that is made of the given letters, and any spaces after it. Returns the prefix.
inline std::string_view take_prefix(std::string_view& text, std::string_view letters) {
  const std::string_view prefix = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', prefix.size())));
  return prefix;
}

/// The sum of numbers with units. Only a lone number may lack one: whoever types "1h30" means minutes.
inline std::optional<double> parse_amount(std::string_view text, const Units& units) {
  constexpr std::string_view number_letters = "0123456789.";
  if (text.find_first_not_of(number_letters) == std::string_view::npos) {
    return parse_number<double>(text);
  }
  const std::string lower = lower_case(text);
  double sum = 0;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::optional<double> number = parse_number<double>(take_prefix(rest, number_letters));
    const auto unit = units.find(take_prefix(rest, "abcdefghijklmnopqrstuvwxyz"));
    if (!number || unit == units.end()) {
      return std::nullopt;
    }
    sum += *number * unit->second;
  }
  return sum;
}

/// Bytes above 0, from "512M", "1.5G" or "2 GiB". K, M, G and T are powers of 1024.
inline std::optional<std::uint64_t> parse_size(std::string_view text) {
  Units units{{"b", 1}};
  double unit_bytes = 1;
  for (const std::string prefix : {"k", "m", "g", "t", "p", "e"}) {
    unit_bytes *= 1024;
    for (const char* ending : {"", "b", "i", "ib"}) {
      units[prefix + ending] = unit_bytes;
    }
  }
  const std::optional<double> bytes = parse_amount(text, units);
  return bytes && *bytes >= 1 && *bytes < 0x1p63 ? std::optional<std::uint64_t>(*bytes) : std::nullopt;
}

/// Seconds above 0, from "90", "45s", "8h", "1h30m" or "2d".
inline std::optional<double> parse_duration(std::string_view text) {
  const auto seconds = parse_amount(text, {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
  return seconds > 0 ? seconds : std::nullopt;
}

/// Labels and their values.
using Rows = std::vector<std::pair<std::string_view, std::string>>;

/// In two columns. A row whose value is empty is left out.
inline std::string format_rows(std::size_t label_width, const Rows& rows) {
  std::string text;
  for (const auto& [label, value] : rows) {
    text += value.empty() ? "" : fmt::format("{:<{}}{}\n", label, label_width, value);
  }
  return text;
}

/// "10,461,394,944,000", for a count of any size in decimal digits.
inline std::string format_digits(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

inline std::string format_count(std::uint64_t count) {
  return format_digits(std::to_string(count));
}

/// "500", "23.4M", "1.25G".
inline std::string format_rounded(double count) {
  constexpr std::array suffixes{"", "k", "M", "G", "T", "P"};
  std::size_t thousands = 0;
  for (; count >= 999.5 && thousands + 1 < suffixes.size(); ++thousands) {
    count /= 1000;
  }
  return fmt::format("{:.3g}{}", count, suffixes[thousands]);
}

/// "0.42s", "3m07s", "2h05m".
inline std::string format_duration(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole < 60) {
    return fmt::format("{:.{}f}s", seconds, seconds < 10 ? 2 : 0);
  }
  if (whole < 3600) {
    return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  }
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

/// "1.25G states/s".
inline std::string format_rate(double states_per_second) {
  return format_rounded(states_per_second) + " states/s";
}

}  // namespace tilecensus::tools
