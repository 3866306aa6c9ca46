// The grammar of a text of positions: its lines become passages of rows, each with what is said about it.
#pragma once

#include <span>
#include <vector>

#include "enumerator/text/positions/passage_builder.hpp"

namespace tilecensus {

/// The passages point into the text of `lines`. `stated` holds until the lines say otherwise.
std::vector<Passage> passages_of(std::span<const TextLine> lines, const StatedPuzzle& stated);

}  // namespace tilecensus
