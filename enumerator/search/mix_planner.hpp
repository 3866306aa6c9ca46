#pragma once

#include <vector>

#include "enumerator/search/coding_mix.hpp"
#include "enumerator/search/search_state.hpp"
#include "enumerator/search/workshop.hpp"

namespace tilecensus {

/// The codings that a search may use, from the quickest to the smallest.
std::vector<Coding> codings_for(Compression compression, bool in_memory, bool can_vote);

/// This rank's plan for the next depth of `state`, whose records may take `live_room_bytes` at any instant.
MixPlan plan_mix(const SearchState& state, Workshop& workshop, std::vector<Coding> codings,
                 double live_room_bytes);

}  // namespace tilecensus
