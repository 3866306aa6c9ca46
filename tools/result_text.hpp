// Results as plain text.
#pragma once

#include <span>
#include <string>

#include "tools/result.hpp"

namespace tilecensus::tools {

inline constexpr std::size_t usual_antipodes_shown = 20;

/// The histogram with bars, the totals, and the first antipodes.
std::string format_table(const Result& result, std::size_t antipodes_shown = usual_antipodes_shown);
/// "depth,states".
std::string format_csv(const Census& census);
/// The OEIS b-file.
std::string format_bfile(const Census& census);
/// One position a line.
std::string format_antipodes(const Result& result);

/// One puzzle from each of its distinct blank cells: a row for each, and the diameter.
std::string format_blanks_table(std::span<const Result> results);
/// "blank,depth,states".
std::string format_blanks_csv(std::span<const Result> results);

}  // namespace tilecensus::tools
