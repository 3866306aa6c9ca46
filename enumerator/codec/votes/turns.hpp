// A turn passes the tiles of three cells round, in either direction. If the cells are close, it changes a
// state's distance little. It is an even permutation, so it leaves the hidden order of the halving pair
// alone, and if the cells are free it takes each block to a block of the same slice.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "enumerator/layout/layout.hpp"

namespace tilecensus {

/// Three indices of a pattern, in ascending order.
using Triple = std::array<std::uint8_t, 3>;

/// The turns that vote in a slice, the most telling first. One that is listed twice has two votes. A record
/// lists its turns, so this choice is no part of the format.
std::vector<Triple> choose_turns(const Layout& layout, SliceId slice, std::size_t most);

/// The block whose states a turn brings to another, and how its bits are reordered on the way.
struct VoterBlock {
  BlockId block{};
  Reordering reordering;
};

/// For the two directions.
using Origins = std::array<VoterBlock, 2>;

/// By the block that a turn leads to.
using Turn = std::span<const Origins>;

/// The turns of a layout, which must outlive them. Any thread may ask; a table is built when first needed.
class Turns {
 public:
  explicit Turns(const Layout& layout);

  /// The most that the tables can take.
  static std::uint64_t memory_bytes(const Layout& layout);

  /// The turn of the free tiles that are on no axis, wherever they are. Empty unless there are three.
  [[nodiscard]] Turn off_the_axes() const;
  [[nodiscard]] Turn of(Triple triple) const;

 private:
  struct Table {
    std::once_flag built;
    std::vector<Origins> origins;
  };

  /// `choose` gives the three indices of a pattern that are turned.
  template <class Choose>
  Turn built(Table& table, Choose choose) const;

  const Patterns& patterns_;
  mutable Table off_the_axes_;
  mutable std::vector<Table> by_indices_;
};

}  // namespace tilecensus
