// Counts, sizes, durations and rates, as people type them and like to read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tilecensus::tools {

/// Digits and nothing else.
std::optional<std::uint64_t> parse_whole_number(std::string_view text);
/// Bytes, from "512M", "1.5G" or "2 GiB". K, M, G and T are powers of 1024.
std::optional<std::uint64_t> parse_size(std::string_view text);
/// Seconds, from "90", "45s", "8h", "1h30m" or "2d".
std::optional<double> parse_duration(std::string_view text);

std::string lower_case(std::string_view text);

/// "10,461,394,944,000".
std::string format_count(std::uint64_t count);
/// The same, for a count of any size in decimal digits.
std::string format_digits(std::string digits);
/// "500", "23.4M", "1.25G".
std::string format_rounded(double count);
/// "0.42s", "3m07s", "2h05m".
std::string format_duration(double seconds);
/// "1.25G states/s".
std::string format_rate(double states_per_second);

}  // namespace tilecensus::tools
