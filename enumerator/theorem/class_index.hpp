// Indexes all n! positions as (block, ordering), with nothing halved.
//
// The tiles are split by number into classes. A block says which cell holds the blank and which cells hold
// each class. An ordering says how each class's tiles stand on that class's cells, read in cell order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// A position in one word, four bits to a cell.
class PackedPosition {
 public:
  /// Leaves the word unset, so that a large array costs no memory until it is filled.
  PackedPosition() = default;
  explicit PackedPosition(std::span<const Tile> tiles) : word_(0) {
    for (Cell cell = 0; cell < tiles.size(); ++cell) {
      word_ |= std::uint64_t{number(tiles[cell])} << (cell_bits * cell);
    }
  }

  [[nodiscard]] std::size_t operator[](Cell cell) const { return (word_ >> (cell_bits * cell)) & cell_mask; }

  [[nodiscard]] Cell blank() const {
    Cell cell = 0;
    while ((*this)[cell] != 0) {
      ++cell;
    }
    return cell;
  }

  /// The position after the blank, which is on the given cell, has made a move.
  [[nodiscard]] PackedPosition after(Cell blank, const Move& move) const {
    PackedPosition next = *this;
    for (const Cell cell : move) {
      const std::uint64_t tile = next[cell];
      next.word_ ^= (tile << (cell_bits * cell)) | (tile << (cell_bits * blank));
      blank = cell;
    }
    return next;
  }

 private:
  static constexpr std::size_t cell_bits = 4;
  static constexpr std::uint64_t cell_mask = (1U << cell_bits) - 1;
  static_assert(max_cells <= cell_mask + 1);

  std::uint64_t word_;
};

/// A permutation of each class, each ranked in a bit field of its own. Zero is the identity. It describes
/// a state within its block, and equally a relabelling of the tiles within their classes.
enum class Ordering : std::uint32_t { identity = 0 };

class ClassIndex {
 public:
  static constexpr std::size_t largest_class = 5;

  struct Address {
    std::uint64_t block = 0;
    Ordering ordering = Ordering::identity;
  };

  /// Every class but the last has `class_size` tiles, from 1 to largest_class.
  ClassIndex(std::size_t cells, std::size_t class_size);

  [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
  [[nodiscard]] std::uint64_t states_per_block() const { return states_per_block_; }
  /// Every ordering is below this number, though not every number below it is an ordering.
  [[nodiscard]] std::size_t ordering_bound() const { return std::size_t{1} << (field_bits_ * classes_); }

  [[nodiscard]] Address locate(PackedPosition position) const;

  /// The relabelling that turns one state of a block into another.
  [[nodiscard]] Ordering relabelling(Ordering from, Ordering to) const;

 private:
  /// The blank has a class of its own, so that locate() needs no case for it.
  struct TileEntry {
    std::uint32_t count_stride = 0;     ///< what one tile of its class adds to a tally
    std::uint32_t first_in_class = 0;   ///< the lowest tile of its class
    std::uint32_t lower_in_class = 0;   ///< a bit for each lower tile of its class, from the first
    std::uint32_t ordering_weight = 0;  ///< what each of those adds to the ordering by coming later
  };

  void tabulate_blocks(const std::vector<std::size_t>& class_sizes);
  void tabulate_relabellings(std::size_t class_size);

  std::size_t cells_;
  std::size_t classes_ = 0;
  std::size_t field_bits_;
  std::uint64_t blocks_ = 0;
  std::uint64_t states_per_block_ = 1;
  std::array<TileEntry, max_cells> tiles_{};
  /// A tally says, in mixed radix, how many tiles of each class a run of cells holds.
  /// [tally][tile]: the ways to fill such a run that start with a lower class than the tile's.
  std::vector<std::array<std::uint64_t, max_cells>> blocks_before_;
  /// For one class: [from, to], as two bit fields.
  std::vector<std::uint8_t> relabellings_;
};

}  // namespace tilecensus
