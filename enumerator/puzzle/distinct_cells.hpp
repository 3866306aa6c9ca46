#pragma once

#include <vector>

#include "tilecensus/graph.hpp"

namespace tilecensus {

/// The lowest of each set of cells that the graph's symmetries map onto each other, in ascending order.
/// Goals whose blanks lie in one set have the same histogram.
std::vector<Cell> distinct_cells(const Graph& graph);

}  // namespace tilecensus
