#include "tools/options/amounts.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

namespace tilecensus::tools {
namespace {

constexpr std::string_view number_letters = "0123456789.";

/// Removes the longest prefix that is made of the given letters, and returns it.
std::string_view take_prefix(std::string_view& text, std::string_view letters) {
  const std::string_view prefix = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(prefix.size());
  return prefix;
}

/// A number, and the word after it.
struct Amount {
  std::optional<double> number;
  std::string unit;
};

/// Removes one from the front of a lower-case text.
Amount take_amount(std::string_view& text) {
  const std::string_view digits = take_prefix(text, number_letters);
  take_prefix(text, " ");
  const std::string_view unit = take_prefix(text, "abcdefghijklmnopqrstuvwxyz");
  take_prefix(text, " ");
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const bool is_number = error == std::errc() && end == digits.data() + digits.size();
  return {is_number ? std::optional(number) : std::nullopt, std::string(unit)};
}

/// "b", "k", "kb", "ki", "kib" and so on.
std::optional<double> bytes_in_unit(const std::string& unit) {
  double bytes = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t", "p", "e"}) {
    if (unit == prefix || unit == prefix + "b" ||
        (bytes > 1 && (unit == prefix + "i" || unit == prefix + "ib"))) {
      return bytes;
    }
    bytes *= 1024;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::string lower = lower_case(text);
  std::string_view rest = lower;
  const auto [number, unit] = take_amount(rest);
  const std::optional<double> unit_bytes = bytes_in_unit(unit);
  if (!number || !rest.empty() || !unit_bytes) {
    return std::nullopt;
  }
  const double bytes = *number * *unit_bytes;
  return bytes < 0x1p63 ? std::optional(static_cast<std::uint64_t>(bytes)) : std::nullopt;
}

std::optional<double> parse_duration(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr auto units = std::to_array<Unit>({{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
  // Only a lone number means seconds: whoever types "1h30" means minutes.
  const bool lone_number = text.find_first_not_of(number_letters) == std::string_view::npos;
  const std::string lower = lower_case(text) + (lone_number ? "s" : "");
  double seconds = 0;
  for (std::string_view rest = lower; !rest.empty();) {
    const Amount amount = take_amount(rest);
    const auto* const unit = std::ranges::find(units, amount.unit, &Unit::first);
    if (!amount.number || unit == units.end()) {
      return std::nullopt;
    }
    seconds += *amount.number * unit->second;
  }
  return seconds;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

}  // namespace tilecensus::tools
