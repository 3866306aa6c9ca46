// The moves of a wide class (see BlockShape). They follow no lanes, so each set bit is moved by itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "enumerator/layout/patterns.hpp"

namespace tilecensus {

class WideShuffles {
 public:
  /// Without a wide class, it holds nothing.
  explicit WideShuffles(const BlockShape& shape) : words_((shape.wide_orderings + 63) / 64) {
    const Patterns orderings(shape.wide_groups);
    targets_.resize(orderings.length() * max_wide_slots);
    for (std::size_t from = 0; from < orderings.length(); ++from) {
      for (std::size_t to = 0; to < orderings.length(); ++to) {
        std::vector<std::uint16_t>& targets = targets_[index_of(slot_shift(from, to))];
        targets.resize(64 * words_);
        for (std::uint32_t bit = 0; bit < orderings.size(); ++bit) {
          const BlockId target = orderings.block_of(shifted(orderings[BlockId{bit}], from, to));
          targets[bit] = static_cast<std::uint16_t>(target);
        }
      }
    }
  }

  void apply(Reordering reordering, PlaneBits& plane) const {
    reordering.for_each_shift([&](SlotShift shift) {
      const std::vector<std::uint16_t>& targets = targets_[index_of(shift)];
      const PlaneBits before = std::exchange(plane, {});
      for (std::size_t word = 0; word < words_; ++word) {
        for_each_bit(before.words[word], [&](std::size_t bit) {
          const std::size_t target = targets[64 * word + bit];
          plane.words[target / 64] |= std::uint64_t{1} << target % 64;
        });
      }
    });
  }

 private:
  std::size_t words_;
  std::vector<std::vector<std::uint16_t>> targets_;  ///< by shift, then bit
};

}  // namespace tilecensus
