// How the blocks of one slice become the blocks of another.
//
// A step of a fixed tile leaves every pattern as it is, and on an axis it cycles the slots alike in all
// blocks. Any other step shifts one entry of the pattern from place i to place j, so one table for each (i,
// j) serves every slice. A move is a chain of steps, and a symmetry may come before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "enumerator/layout/layout.hpp"

namespace tilecensus {

/// One way into a slice.
class Route {
 public:
  /// The slice to read. It is one that is stored.
  [[nodiscard]] SliceId source() const { return source_; }

  [[nodiscard]] BlockDestination follow(BlockId block) const {
    BlockDestination arrival =
        symmetry_ ? patterns_->rearranged(block, *symmetry_) : BlockDestination{block, {}};
    for (const Link* step : steps_) {
      const Link link = step[index_of(arrival.block)];
      arrival.block = BlockId{link.block};
      if (link.axis == wide_class) {
        arrival.reordering.then(static_cast<SlotShift>(link.permutation));
      } else {
        arrival.reordering.then(link.axis, static_cast<SlotPermutation>(link.permutation));
      }
    }
    if (fixed_cycle_ != SlotPermutation::identity) {
      arrival.reordering.then(fixed_axis_, fixed_cycle_);
    }
    return arrival;
  }

 private:
  friend class Routes;

  struct Link {
    std::uint32_t block : 22;
    std::uint32_t axis : 2;
    std::uint32_t permutation : 8;  ///< a SlotShift for the wide class
  };

  SliceId source_{};
  const Patterns* patterns_ = nullptr;
  std::optional<Rearrangement> symmetry_;
  std::vector<const Link*> steps_;
  std::size_t fixed_axis_ = 0;
  SlotPermutation fixed_cycle_ = SlotPermutation::identity;
};

/// The move tables of a layout, which must outlive them.
class Routes {
 public:
  explicit Routes(const Layout& layout);

  /// What the tables of a layout take, without building them.
  static std::uint64_t memory_bytes(const Layout& layout);

  /// The route by which `target` is entered by undoing `move`, a move of its blank. No move: staying put.
  [[nodiscard]] Route into(SliceId target, const Move& move) const;

 private:
  using Table = std::vector<Route::Link>;

  /// The tables of the shorter shifts must be there.
  [[nodiscard]] Table shift_table(std::size_t from, std::size_t to) const;

  const Layout& layout_;
  std::vector<std::vector<Table>> shifts_;  ///< by the index that is left, then the index that is taken
};

/// Where a move of the blank leads.
SliceKey key_after(const Layout& layout, SliceKey key, const Move& move);

}  // namespace tilecensus
