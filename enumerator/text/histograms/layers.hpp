#pragma once

#include "tilecensus/histogram.hpp"

namespace tilecensus::reading {

/// What a file says about its counts, besides listing them.
struct Summary {
  std::optional<std::uint64_t> total;
  std::optional<std::uint64_t> radius;
  std::optional<std::uint64_t> antipodes;
  std::optional<double> mean;
};

/// The counts by depth in a table of any dialect, in lines such as "Depth 3: 5", or in a plain list. Throws
/// InputError unless the depths run from 0 without a gap.
std::vector<std::uint64_t> read_layers(std::string_view text, Summary& summary);

}  // namespace tilecensus::reading
