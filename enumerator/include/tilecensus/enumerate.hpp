#pragma once

#include "tilecensus/census.hpp"
#include "tilecensus/puzzle.hpp"
#include "tilecensus/search_options.hpp"

namespace tilecensus {

/// Searches the goal's component breadth first. Throws the errors of errors.hpp.
///
/// Unless the puzzle is_searchable(), it uses the plain engine, and needs a max_depth if it may have more
/// positions than the memory budget has bytes. If that engine runs out of its memory budget, it warns, and
/// returns the finished depths with Outcome::stopped.
Census enumerate(const Puzzle& puzzle, const SearchOptions& options = {});

}  // namespace tilecensus
