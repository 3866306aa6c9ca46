#pragma once

#include <optional>
#include <span>
#include <string>

#include "tilecensus/enumerate.hpp"

namespace tilecensus::tools {

/// A census, with what it is a census of.
struct Result {
  Puzzle puzzle;
  Census census;
};

/// The mean distance from the goal, if complete.
std::optional<double> mean_distance(const Census& census);

/// The largest radius, if all are complete.
std::optional<std::size_t> largest_radius(std::span<const Result> results);

/// The goal's blank as --blank takes it: "2,3" on a board, "7" on a graph.
std::string blank_name(const Puzzle& puzzle);

}  // namespace tilecensus::tools
