// The cases of Wilson's theorem, and the parts of a graph to which they apply.
#pragma once

#include <cstdint>
#include <vector>

#include "tilecensus/graph.hpp"

namespace tilecensus {

/// Each excludes those before it.
enum class WilsonCase : std::uint8_t {
  trivial,  ///< at most one tile
  cycle,
  theta_zero,
  bipartite,
  odd_cycle,
};

struct GraphPart {
  std::vector<Cell> cells;  ///< of the whole graph, in ascending order
  Graph graph;              ///< on those cells, numbered anew
  WilsonCase kind;
};

/// The 2-connected parts. Each has a tile to itself for every cell but one.
std::vector<GraphPart> parts_of(const Graph& graph);

}  // namespace tilecensus
