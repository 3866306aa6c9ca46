#include "enumerator/theorem/invariant_planes.hpp"

#include <bit>

namespace tilecensus {

InvariantPlanes::InvariantPlanes(const Layout& layout, const Invariant& invariant)
    : layout_(layout), invariant_(invariant) {
  const auto value_at = [&](std::size_t bit) {
    return invariant.value(layout.position({SliceId{}, BlockId{}, static_cast<BitId>(bit)}));
  };
  const unsigned first_value = value_at(0);
  const PlaneBits used = layout.shape().used_lanes();
  for (std::size_t plane = 0; plane < layout.shape().planes(); ++plane) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      for_each_bit(used.words[word], [&](std::size_t bit) {
        if (value_at(plane * plane_bits + 64 * word + bit) != first_value) {
          odd_reorderings_[plane].words[word] |= std::uint64_t{1} << bit;
        }
      });
    }
  }
}

Tally InvariantPlanes::tally(SliceId slice, BlockId block, const BlockBits& bits) const {
  std::uint64_t all = 0;
  std::uint64_t unlike_first = 0;
  const std::size_t planes = layout_.shape().planes();
  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      const std::uint64_t states = bits[plane].words[word];
      all += std::popcount(states);
      unlike_first += std::popcount(states & odd_reorderings_[plane].words[word]);
    }
  }
  const bool first_is_odd = invariant_.value(layout_.position({slice, block, BitId{}})) != 0;
  return first_is_odd ? Tally{unlike_first, all - unlike_first} : Tally{all - unlike_first, unlike_first};
}

}  // namespace tilecensus
