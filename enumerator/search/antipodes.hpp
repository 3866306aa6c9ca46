// The antipodes are the last ball less the one a period before, and the last is known only a step later. So a
// search keeps its latest balls once the end is near.
#pragma once

#include <cstdint>
#include <vector>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/search/layer_step.hpp"

namespace tilecensus {

/// Whether so few states are left that the search may end within a period. It errs early, which costs disk
/// space only while the balls are far past their largest.
bool end_is_near(const Puzzle& puzzle, std::uint64_t states_found, std::uint64_t component_size);

/// The first antipodes in numerical order, once a layer is empty; none if their balls were not kept. All
/// ranks must call it, and all get one answer.
std::vector<Position> list_antipodes(const SearchContext& context, const SearchState& state);

}  // namespace tilecensus
