// Where a table with a layout keeps each state's distance.
//
// A neighbour's distance differs by at most 1, so the distance mod 3 tells the way down: two binary digits.
// If every move changes the blank's colour, that colour is the distance's lowest digit, and the next one
// suffices. Each stored slice has one string of bits for each digit, without the unused lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/layout/layout.hpp"

namespace tilecensus {

class TableMap {
 public:
  TableMap(const Puzzle& puzzle, const LayoutSpec& spec);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// The slices that the table holds, in its order: one of each pair of mirror images.
  [[nodiscard]] std::span<const SliceId> slices() const { return slices_; }
  /// As Schedule::period().
  [[nodiscard]] std::size_t period() const { return colours_alternate_ ? 2 : 1; }
  [[nodiscard]] std::size_t digits() const { return colours_alternate_ ? 1 : 2; }
  [[nodiscard]] std::uint64_t string_bytes() const { return (layout_.states_per_slice() + 7) / 8; }
  [[nodiscard]] std::uint64_t body_bytes() const { return slices_.size() * digits() * string_bytes(); }

  /// The table tells each distance modulo this.
  [[nodiscard]] unsigned modulus() const { return colours_alternate_ ? 4 : 3; }
  /// One of the digits that are stored for a distance.
  [[nodiscard]] bool digit_of(std::size_t distance, std::size_t digit) const;
  /// A position's distance modulo modulus(). `bit_at` gives the body's bit of an index.
  template <class BitAt>
  [[nodiscard]] unsigned residue(const Position& position, const BitAt& bit_at) const {
    const std::uint64_t first = first_bit_of(position);
    return colours_alternate_ ? 2 * bit_at(first) + (layout_.is_odd(position.blank()) ? 1 : 0)
                              : 2 * bit_at(first + 8 * string_bytes()) + bit_at(first);
  }

  /// The offset in the body of a stored slice's string for one digit.
  [[nodiscard]] std::uint64_t string_start(SliceId slice, std::size_t digit) const {
    return (stored_index_[index_of(slice)].value() * digits() + digit) * string_bytes();
  }

  /// Sets a block's bits in a string that has none of them yet, and has a word to spare at its end.
  void add_block(BlockId block, const BlockBits& bits, std::span<std::uint64_t> string) const;

 private:
  [[nodiscard]] std::uint64_t first_bit_of(const Position& position) const;

  Layout layout_;
  bool colours_alternate_;
  std::vector<SliceId> slices_;
  std::vector<std::optional<std::uint32_t>> stored_index_;  ///< by slice: where it is in slices_
};

}  // namespace tilecensus
