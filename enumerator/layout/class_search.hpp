// Splits the tiles into classes. Tiles that lie near each other in the goal make a block's distances alike,
// so that more blocks are wholly empty or wholly full, and the rest compress better. So classes and pairs are
// compact.
#pragma once

#include <vector>

#include "enumerator/layout/layout_spec.hpp"

namespace tilecensus {

/// Sets the classes and the symmetries of a puzzle whose tiles all differ: the largest group that any classes
/// fit, and the most compact classes for it. `far_tiles` has the tiles, from the one farthest from the blank.
void choose_classes(const Puzzle& puzzle, const std::vector<Tile>& far_tiles, const LayoutOptions& options,
                    LayoutSpec& spec);

}  // namespace tilecensus
