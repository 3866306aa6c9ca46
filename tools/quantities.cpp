#include "tools/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "enumerator/puzzle/text_lines.hpp"

namespace tilecensus::tools {
namespace {

struct Unit {
  std::string_view name;
  double factor = 1;
};

constexpr double kibi = 1024;
constexpr double mebi = kibi * kibi;
constexpr double gibi = kibi * mebi;
constexpr double tebi = kibi * gibi;

constexpr auto typed_size_units = std::to_array<Unit>({{"", 1},
                                                       {"b", 1},
                                                       {"k", kibi},
                                                       {"kb", kibi},
                                                       {"kib", kibi},
                                                       {"m", mebi},
                                                       {"mb", mebi},
                                                       {"mib", mebi},
                                                       {"g", gibi},
                                                       {"gb", gibi},
                                                       {"gib", gibi},
                                                       {"t", tebi},
                                                       {"tb", tebi},
                                                       {"tib", tebi}});
constexpr auto typed_time_units =
    std::to_array<Unit>({{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
constexpr auto shown_size_units =
    std::to_array<Unit>({{" B", 1}, {" kB", 1e3}, {" MB", 1e6}, {" GB", 1e9}, {" TB", 1e12}});
constexpr auto shown_rate_units =
    std::to_array<Unit>({{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}});

/// Removes the longest prefix that is made of the given letters, and returns it.
std::string_view take_run_of(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

/// Removes a number and its unit from the front of a lower-case text, and returns their product.
std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
  const std::string_view digits = take_run_of(text, "0123456789.");
  take_run_of(text, " ");
  const std::string_view name = take_run_of(text, "abcdefghijklmnopqrstuvwxyz");
  take_run_of(text, " ");

  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const auto unit = std::ranges::find(units, name, &Unit::name);
  if (error != std::errc() || end != digits.data() + digits.size() || unit == units.end()) {
    return std::nullopt;
  }
  return number * unit->factor;
}

/// About three digits, in the largest unit that the amount reaches.
std::string in_best_unit(double amount, std::span<const Unit> units) {
  Unit best = units.front();
  for (const Unit& unit : units) {
    if (amount >= unit.factor) {
      best = unit;
    }
  }
  const double scaled = amount / best.factor;
  if (best.factor == 1 || scaled >= 100) {
    return fmt::format("{:.0f}{}", scaled, best.name);
  }
  return fmt::format("{:.{}f}{}", scaled, scaled >= 10 ? 1 : 2, best.name);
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
  const auto bytes = take_quantity(rest, typed_size_units);
  if (!bytes || !rest.empty() || *bytes >= 0x1p63) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(*bytes);
}

std::optional<double> parse_duration(std::string_view text) {
  // Only a lone number means seconds: whoever types "1h30" means minutes.
  const bool lone_number = has_only(text, "0123456789.");
  const std::string lower = lower_case(text) + (lone_number ? "s" : "");
  double seconds = 0;
  for (std::string_view rest = lower; !rest.empty();) {
    const auto part = take_quantity(rest, typed_time_units);
    if (!part) {
      return std::nullopt;
    }
    seconds += *part;
  }
  return seconds;
}

std::string format_count(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return text;
}

std::string format_size(std::uint64_t bytes) {
  return in_best_unit(static_cast<double>(bytes), shown_size_units);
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
  return in_best_unit(states_per_second, shown_rate_units) + " states/s";
}

}  // namespace tilecensus::tools
