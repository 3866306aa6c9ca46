// Draws positions, as text and as SVG.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/graph.hpp"
#include "tilecensus/position.hpp"

namespace tilecensus {

inline constexpr std::size_t max_drawn_cells = 400;

struct DrawnPosition {
  Position position;
  std::vector<std::string> caption;  ///< short lines
  std::optional<Cell> marked = {};   ///< outlined in SVG
};

/// Positions of one puzzle. Its texts may hold any bytes.
struct Picture {
  std::string title;               ///< one short line
  std::vector<std::string> notes;  ///< paragraphs below the title
  Shape shape;                     ///< one row on a graph
  std::optional<Graph> graph;      ///< if the puzzle is no board
  std::vector<DrawnPosition> positions = {};
};

/// Throws InputError past max_drawn_cells.
void require_drawable(Shape shape);

/// Only the positions, side by side under their captions, with a dot for the blank. Each line is indented.
/// This and to_svg() throw InputError unless the shape is drawable, and the positions and the graph fit it.
std::string to_grids(const Picture& picture);
/// Alike tiles share a colour. A graph's vertices lie on a circle.
std::string to_svg(const Picture& picture);

}  // namespace tilecensus
