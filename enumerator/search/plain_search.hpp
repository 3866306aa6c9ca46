#pragma once

#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// The textbook search, over Lehmer ranks of all n! positions. It is the oracle for the block engine, and
/// shares no search code with it. Throws InputError past 12 cells, or if given a work folder.
Census plain_search(const Puzzle& puzzle, const SearchOptions& options);

}  // namespace tilecensus
