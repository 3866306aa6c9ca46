#pragma once

#include <vector>

#include "enumerator/search/coding_mix.hpp"
#include "enumerator/search/search_state.hpp"
#include "enumerator/search/workshop.hpp"

namespace tilecensus {

/// This rank's plan for the next depth of `state`, whose records may take `live_room` bytes at any instant.
MixPlan plan_mix(const SearchState& state, Workshop& workshop, std::vector<Coding> codings, double live_room);

}  // namespace tilecensus
