#pragma once

// Boards, goals, positions and graphs as people write them. docs/positions.md lists the forms.
// Every function throws InputError, with one line that names the cause.

#include <cstddef>
#include <string_view>

#include "tilecensus/graph.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus {

/// "3x4", "3X4" or "3×4": rows, then columns. The caller sets the limit on the size.
Shape parse_shape(std::string_view text);

/// "last", "first", "snail", or one position of that shape. A graph counts as one row.
Position parse_goal(std::string_view text, Shape shape);

/// One graph of up to max_cells vertices: pairs counted from 0 or 1, DIMACS or graph6.
Graph read_graph(std::string_view text);

}  // namespace tilecensus
