#include "tools/result.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilecensus::tools {

std::optional<double> mean_distance(const Census& census) {
  if (!census.complete()) {
    return std::nullopt;
  }
  std::uint64_t moves = 0;
  for (std::size_t depth = 0; depth < census.histogram.size(); ++depth) {
    moves += depth * census.histogram[depth];
  }
  return static_cast<double>(moves) / static_cast<double>(census.states());
}

std::optional<std::size_t> largest_radius(std::span<const Result> results) {
  std::size_t largest = 0;
  for (const Result& result : results) {
    const auto radius = result.census.radius();
    if (!radius) {
      return std::nullopt;
    }
    largest = std::max(largest, *radius);
  }
  return largest;
}

std::string blank_name(const Puzzle& puzzle) {
  const Cell blank = puzzle.goal().blank();
  if (const auto shape = puzzle.shape()) {
    return fmt::format("{},{}", blank / shape->columns + 1, blank % shape->columns + 1);
  }
  return std::to_string(blank + 1);
}

}  // namespace tilecensus::tools
