// Visits all positions, one component after another, on the block engine with nothing halved.
//
// Each component is seeded into the ball that holds the earlier ones, with a position that the ball lacks,
// and is whole when the ball stops growing. A bit is set only once, so the components are disjoint; the flood
// ends when no bit is clear, so they cover everything.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "enumerator/layout/layout.hpp"
#include "enumerator/theorem/theory.hpp"

namespace tilecensus {

struct FloodedComponent {
  Position seed;
  std::uint64_t size = 0;
  Tally tally{};  ///< zeros without an invariant

  bool operator==(const FloodedComponent&) const = default;
};

/// Every component, the goal's first. Each costs a search, so the caller makes sure that they are few. Throws
/// StoppedError if a stop is requested.
std::vector<FloodedComponent> flood(const Puzzle& puzzle, const std::optional<Invariant>& invariant,
                                    const SearchOptions& options);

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
