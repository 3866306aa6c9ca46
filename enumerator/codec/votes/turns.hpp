// A turn passes the tiles of three cells round, in either direction. If the cells are close, it changes a
// state's distance little. It is an even permutation, so it leaves the hidden order of an alike pair alone,
// and if the cells are free it takes each block to a block of the same slice.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "enumerator/blocks/layout.hpp"

namespace tilecensus {

/// The block whose states a turn brings to another, and how its bits are reordered on the way.
struct Origin {
  BlockId block{};
  Reordering reordering;
};

/// A graph with many short cycles has more turns than are worth their time.
inline constexpr std::size_t most_turns = 24;

/// The weight of the first turn, if it is that of the tiles off the axes. Any other has 1 or 2.
inline constexpr std::size_t strong_votes = 4;

/// For the two directions.
using Origins = std::array<Origin, 2>;

struct Turn {
  std::span<const Origins> origins;  ///< by the block that the turn leads to
  std::size_t weight = 0;            ///< how many votes each origin has
};

/// The turns of a layout, which must outlive them. Any thread may ask; a table is built when first needed.
class Turns {
 public:
  explicit Turns(const Layout& layout);

  /// The most that the tables can take.
  static std::uint64_t memory_bytes(const Layout& layout);

  /// The turns that vote in a slice, in the order that docs/slice-format.md specifies.
  [[nodiscard]] std::vector<Turn> of(SliceId slice) const;

 private:
  struct Table {
    std::once_flag built;
    std::vector<Origins> origins;
  };

  /// `choose` gives the three indices of a colouring that are turned.
  template <class Choose>
  std::span<const Origins> built(Table& table, Choose choose) const;

  const Layout& layout_;
  mutable Table off_the_axes_;
  mutable std::vector<Table> by_indices_;
};

}  // namespace tilecensus
