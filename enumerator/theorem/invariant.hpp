// The parity that is claimed to tell two components apart, and the verdict on that claim.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/layout/block.hpp"
#include "enumerator/layout/layout.hpp"
#include "tilecensus/components.hpp"
#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

struct Invariant {
  std::string name;
  /// 0 or 1. Swapping two tiles must change it, as it does any rule that counts inversions; that is what
  /// lets a flood evaluate it for a whole block at once. It is called from several threads.
  std::function<unsigned(const Position&)> value;
};

/// The N1 and N2 rule on a flat board, and its like on any other bipartite graph for which theory
/// predicts two components. Nothing where theory predicts another number, or if tiles are alike.
std::optional<Invariant> invariant_of(const Puzzle& puzzle);

/// From each component's tally, how the invariant fails to be constant on each and to differ between
/// them. Nothing if it holds.
std::optional<std::string> find_fault(const Invariant& invariant, const std::vector<Tally>& tallies);

/// Evaluates an invariant on every state of a block at once.
///
/// A block's states differ by a reordering of tiles within their classes, and a given bit stands for the same
/// reordering in every block. An invariant changes with each swap of two tiles, so its value at a bit is its
/// value at the block's first bit, plus the sign of that bit's reordering. The signs are one fixed pattern.
class InvariantPlanes {
 public:
  /// The layout must rank all n! positions. Both arguments must outlive this.
  InvariantPlanes(const Layout& layout, const Invariant& invariant);

  /// Of the states whose bits are set.
  [[nodiscard]] Tally tally(SliceId slice, BlockId block, const BlockBits& bits) const;

 private:
  const Layout& layout_;
  const Invariant& invariant_;
  /// The bits whose value differs from that of the block's first bit.
  BlockBits odd_reorderings_{};
};

}  // namespace tilecensus
