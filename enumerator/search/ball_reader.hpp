// Looks into stored balls, for all that is not the layer loop: antipodes, checks and tables.
// Where there are several ranks, all must call first_missing() and first_gained(), and all get one answer.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/search/balls.hpp"
#include "enumerator/search/workshop.hpp"

namespace tilecensus {

/// Sees one block that is not empty. Only the shape's planes of `bits` are set.
using BlockVisitor = std::function<void(SliceId slice, BlockId block, const BlockBits& bits)>;

/// Visits this rank's slices of a ball in parallel. One thread sees a slice's blocks, in ascending order.
/// With a mirror, the image of each slice is in the ball too, and is not visited.
void visit_blocks(Workshop& workshop, std::size_t depth, const BlockVisitor& visit);

/// Decodes each record that has bytes, which checks it against its count.
void decode_records(Workshop& workshop, std::span<const RecordInfo> records);

/// A position with a blank of the ball's colour that is not in the ball, if there is one.
std::optional<Position> first_missing(Workshop& workshop, std::size_t depth);

/// The first `limit` positions, in numerical order, that one ball has and an earlier one lacks. Each rank
/// gives its own slices.
std::vector<Position> first_gained(Workshop& workshop, const Ball& earlier, const Ball& later,
                                   std::size_t limit);

}  // namespace tilecensus
