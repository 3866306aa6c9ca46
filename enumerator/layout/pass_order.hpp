// The order in which a pass makes its slices.
//
// A pass turns one stored ball into a later one. The slices of that last ball come in ascending order. Each
// *middle* slice, of a depth between, comes just before the first that reads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/layout/schedule.hpp"

namespace tilecensus {

/// The depths that a pass makes.
struct Pass {
  std::size_t first = 0;
  std::size_t last = first;

  [[nodiscard]] std::size_t length() const { return last - first + 1; }
};

/// A node's place in the order of its pass.
using NodeIndex = std::uint32_t;

/// A slice at one depth.
struct PassNode {
  SliceId slice{};
  std::uint32_t step = 0;               ///< the depths since the ball that the pass starts from
  std::vector<NodeIndex> inputs = {};   ///< each once; none if it is stored already
  std::vector<NodeIndex> readers = {};  ///< in ascending order
};

/// `stored` has the slices that are there already, in ascending order, for each step up to the last. Those
/// before the last step are the first nodes, as listed. The others are the tasks: all that the stored slices
/// or the seed reach, as far as the wanted slices of the last step still need them.
std::vector<PassNode> order_pass(const Schedule& schedule, std::span<const std::vector<SliceId>> stored,
                                 std::optional<SliceId> seed, const std::function<bool(SliceId)>& is_wanted);

}  // namespace tilecensus
