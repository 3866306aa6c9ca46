// Results as text.
#pragma once

#include <span>
#include <string>

#include "tools/output/result.hpp"

namespace tilecensus::tools {

inline constexpr std::size_t usual_antipodes_shown = 20;

/// The histogram with bars, the totals, and the first antipodes.
std::string format_table(const Result& result, std::size_t antipodes_shown = usual_antipodes_shown);
/// "depth,states".
std::string format_csv(const std::vector<std::uint64_t>& histogram);
/// The OEIS b-file.
std::string format_bfile(const std::vector<std::uint64_t>& histogram);
/// The DATA field of an OEIS entry: "1, 2, 4, 8", with as many terms as fit.
std::string format_oeis_data(const std::vector<std::uint64_t>& histogram);
std::size_t terms_in_oeis_data(const std::vector<std::uint64_t>& histogram);
/// An SVG picture, in a linear and a logarithmic view. It needs at least one layer.
std::string format_plot(const Result& result);
/// The line that names a puzzle above its positions. Empty if they tell it themselves: on a flat board of
/// several rows and columns, with the usual metric and goal.
std::string format_puzzle_line(const Puzzle& puzzle);
/// One position a line, after the line that names the puzzle if it needs one.
std::string format_antipodes(const Result& result);

/// One puzzle from each of its distinct blank cells: a row for each, and the diameter.
std::string format_blanks_table(std::span<const Result> results);
/// "blank,depth,states".
std::string format_blanks_csv(std::span<const Result> results);

}  // namespace tilecensus::tools
