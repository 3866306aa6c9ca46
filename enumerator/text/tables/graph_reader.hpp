#pragma once

#include "enumerator/text/json.hpp"
#include "tilecensus/graph.hpp"

namespace tilecensus::reading::tables {

/// From the object's "edges", "links" or "graph". A file of positions may state one too.
Graph graph_in_json(const Json& object, std::uint32_t line);

}  // namespace tilecensus::reading::tables
