#pragma once

#include "tilecensus/census.hpp"
#include "tilecensus/puzzle.hpp"
#include "tilecensus/search_options.hpp"

namespace tilecensus {

/// Searches the goal's component breadth first. Throws the errors of errors.hpp.
///
/// Unless the puzzle is_searchable(), it needs a max_depth, and uses the plain engine. If that runs out of
/// its memory budget, it warns, and returns the finished depths with Outcome::stopped.
Census enumerate(const Puzzle& puzzle, const SearchOptions& options = {});

}  // namespace tilecensus
