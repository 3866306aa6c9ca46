#include "tilecensus/census.hpp"

#include <numeric>

namespace tilecensus {

std::uint64_t Census::states() const {
  return std::reduce(histogram.begin(), histogram.end());
}

std::optional<std::size_t> Census::radius() const {
  return complete() ? std::optional(histogram.size() - 1) : std::nullopt;
}

std::optional<double> Census::mean_distance() const {
  if (!complete()) {
    return std::nullopt;
  }
  std::uint64_t moves = 0;
  for (std::size_t depth = 0; depth < histogram.size(); ++depth) {
    moves += depth * histogram[depth];
  }
  return static_cast<double>(moves) / static_cast<double>(states());
}

}  // namespace tilecensus
