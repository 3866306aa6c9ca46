#include "enumerator/theorem/invariant.hpp"

#include <fmt/format.h>

#include <bit>

#include "enumerator/theorem/parity.hpp"
#include "enumerator/theorem/prediction.hpp"

namespace tilecensus {

std::optional<Invariant> invariant_of(const Puzzle& puzzle) {
  if (puzzle.goal().has_alike_tiles()) {
    return std::nullopt;
  }
  if (const std::optional<Shape> shape = puzzle.shape(); shape && obeys_parity_theorem(puzzle)) {
    return Invariant{
        shape->columns % 2 == 0 ? "the parity of N1 + N2" : "the parity of N1",
        [shape = *shape](const Position& position) { return parity_invariant(position, shape); }};
  }
  if (!puzzle.graph().is_bipartite() || predict_components(puzzle).components != 2) {
    return std::nullopt;
  }
  // Every move swaps two cells' contents and takes the blank to the other colour.
  const auto value = [distances = puzzle.graph().distances_from(0)](const Position& position) {
    const std::uint64_t inversions_with_blank = count_inversions(position) + position.blank();
    return static_cast<unsigned>((inversions_with_blank + distances[position.blank()].value_or(0)) % 2);
  };
  return Invariant{"the permutation's parity plus the blank's colour", value};
}

std::optional<std::string> find_fault(const Invariant& invariant, const std::vector<Tally>& tallies) {
  std::array<std::optional<std::size_t>, 2> component_with_value;
  for (std::size_t component = 1; component <= tallies.size(); ++component) {
    const auto [even, odd] = tallies[component - 1];
    if (even > 0 && odd > 0) {
      return fmt::format("{} is not constant on component {}: it is even on {} states and odd on {}",
                         invariant.name, component, even, odd);
    }
    std::optional<std::size_t>& earlier = component_with_value[odd > 0 ? 1 : 0];
    if (earlier) {
      return fmt::format("{} is the same on components {} and {}", invariant.name, *earlier, component);
    }
    earlier = component;
  }
  return std::nullopt;
}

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
