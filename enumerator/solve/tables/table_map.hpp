// Where a table with a layout keeps each state's distance.
//
// A neighbour's distance differs by at most 1, so the distance mod 3 tells the way down: two binary digits.
// If every move changes the blank's colour, that colour is the distance's lowest digit, and the next one
// suffices. Each stored slice has one string of bits for each digit, without the unused lanes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/layout/schedule.hpp"

namespace tilecensus {

class TableMap {
 public:
  TableMap(const Puzzle& puzzle, const LayoutSpec& spec)
      : layout_(puzzle, spec),
        colours_alternate_(Schedule(layout_).period() == 2),
        stored_index_(layout_.slices()) {
    for (std::uint32_t index = 0; index < layout_.slices(); ++index) {
      if (layout_.is_stored(SliceId{index})) {
        stored_index_[index] = slices_.size();
        slices_.push_back(SliceId{index});
      }
    }
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// The slices that the table holds, in its order: those that a search stores.
  [[nodiscard]] std::span<const SliceId> slices() const { return slices_; }
  /// As Schedule::period().
  [[nodiscard]] std::size_t period() const { return colours_alternate_ ? 2 : 1; }
  [[nodiscard]] std::size_t digits() const { return colours_alternate_ ? 1 : 2; }
  [[nodiscard]] std::uint64_t string_bytes() const { return (layout_.states_per_slice() + 7) / 8; }
  [[nodiscard]] std::uint64_t body_bytes() const { return slices_.size() * digits() * string_bytes(); }

  /// The table tells each distance modulo this.
  [[nodiscard]] unsigned modulus() const { return colours_alternate_ ? 4 : 3; }
  /// One of the digits that are stored for a distance. Any further one is 0.
  [[nodiscard]] bool digit_of(std::size_t distance, std::size_t digit) const {
    const std::size_t stored = colours_alternate_ ? distance / 2 % 2 : distance % 3;
    return (stored >> digit & 1U) != 0;
  }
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
  void add_block(BlockId block, const BlockBits& bits, std::span<std::uint64_t> string) const {
    const BlockShape& shape = layout_.shape();
    const std::size_t words = shape.lanes(word_axis);
    const std::size_t lanes = shape.lanes(bit_axis);
    const std::size_t states_per_word = lanes * shape.lanes(byte_axis);
    std::uint64_t next = index_of(block) * shape.states();
    const auto append = [&](std::uint64_t states, std::size_t count) {
      string[next / 64] |= states << next % 64;
      string[next / 64 + 1] |= states >> 1 >> (63 - next % 64);
      next += count;
    };
    if (shape.is_wide()) {
      for (std::size_t word = 0; 64 * word < shape.states(); ++word) {
        append(bits.front().words[word], 64);
      }
      return;
    }
    for (const PlaneBits& plane : std::span(bits).first(shape.planes())) {
      if (states_per_word == 64) {
        std::copy_n(plane.words.begin(), words, &string[next / 64]);
        next += 64 * words;
        continue;
      }
      for (const std::uint64_t word : std::span(plane.words).first(words)) {
        append(without_unused_lanes(word, lanes), states_per_word);
      }
    }
  }

 private:
  [[nodiscard]] std::uint64_t first_bit_of(const Position& position) const {
    Address address = layout_.address(position);
    if (!stored_index_[index_of(address.slice)]) {
      const SymmetryId symmetry = layout_.stored(layout_.key(address.slice)).symmetry;
      address = layout_.address(layout_.symmetry(symmetry).image(position));
    }
    const BlockShape& shape = layout_.shape();
    if (shape.is_wide()) {
      return 8 * string_start(address.slice, 0) + index_of(address.block) * shape.states() +
             index_of(address.bit);
    }
    std::uint64_t index = index_of(address.block) * shape.planes() + index_of(address.bit) / plane_bits;
    for (const std::size_t axis : {word_axis, byte_axis, bit_axis}) {
      index = index * shape.lanes(axis) + (index_of(address.bit) >> (3 * axis)) % lanes_per_plane;
    }
    return 8 * string_start(address.slice, 0) + index;
  }

  /// Joins the lowest `lanes` bits of each byte, the others being zero: bytes into pairs, those into fours,
  /// and then the two halves.
  static std::uint64_t without_unused_lanes(std::uint64_t word, std::size_t lanes) {
    constexpr std::uint64_t even_bytes = 0x00ff'00ff'00ff'00ff;
    constexpr std::uint64_t even_pairs = 0x0000'ffff'0000'ffff;
    constexpr std::uint64_t lower_half = 0x0000'0000'ffff'ffff;
    const std::size_t gap = lanes_per_plane - lanes;
    word = (word & even_bytes) | (word & ~even_bytes) >> gap;
    word = (word & even_pairs) | (word & ~even_pairs) >> (2 * gap);
    return (word & lower_half) | (word & ~lower_half) >> (4 * gap);
  }

  Layout layout_;
  bool colours_alternate_;
  std::vector<SliceId> slices_;
  std::vector<std::optional<std::uint32_t>> stored_index_;  ///< by slice: where it is in slices_
};

}  // namespace tilecensus
