// Finds a position in each component, given only a test for the goal's.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "tilecensus/position.hpp"

namespace tilecensus {

/// One position from each component, or from `limit` of them. The goal comes first.
std::vector<Position> find_representatives(const Position& goal,
                                           const std::function<bool(const Position&)>& reaches_goal,
                                           std::size_t limit);

}  // namespace tilecensus
