#include "tools/output/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

namespace tilecensus::tools {
namespace {

using Units = std::map<std::string, double, std::less<>>;

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Removes the longest prefix that is made of the given letters, and any spaces after it. Returns the prefix.
std::string_view take_prefix(std::string_view& text, std::string_view letters) {
  const std::string_view prefix = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', prefix.size())));
  return prefix;
}

/// The sum of numbers with units. Only a lone number may lack one: whoever types "1h30" means minutes.
std::optional<double> parse_amount(std::string_view text, const Units& units) {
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

}  // namespace

std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  return parse_number<std::uint64_t>(text);
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  Units units{{"b", 1}};
  double unit_bytes = 1;
  for (const std::string prefix : {"k", "m", "g", "t", "p", "e"}) {
    unit_bytes *= 1024;
    for (const char* ending : {"", "b", "i", "ib"}) {
      units[prefix + ending] = unit_bytes;
    }
  }
  const std::optional<double> bytes = parse_amount(text, units);
  return bytes && *bytes < 0x1p63 ? std::optional(static_cast<std::uint64_t>(*bytes)) : std::nullopt;
}

std::optional<double> parse_duration(std::string_view text) {
  return parse_amount(text, {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string format_count(std::uint64_t count) {
  return format_digits(std::to_string(count));
}

std::string format_digits(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string format_rounded(double count) {
  constexpr std::array suffixes{"", "k", "M", "G", "T", "P"};
  std::size_t thousands = 0;
  for (; count >= 999.5 && thousands + 1 < suffixes.size(); ++thousands) {
    count /= 1000;
  }
  return fmt::format("{:.3g}{}", count, suffixes[thousands]);
}

std::string format_duration(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole < 60) {
    return fmt::format("{:.{}f}s", seconds, seconds < 10 ? 2 : 0);
  }
  if (whole < 3600) {
    return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  }
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_rate(double states_per_second) {
  return format_rounded(states_per_second) + " states/s";
}

}  // namespace tilecensus::tools
