#include "enumerator/layout/orderings.hpp"

#include <algorithm>
#include <numeric>

namespace tilecensus {
namespace {

constexpr std::array<Quartet, quartet_count> all_quartets = [] {
  std::array<Quartet, quartet_count> quartets{};
  Quartet quartet = identity_quartet;
  for (Quartet& entry : quartets) {
    entry = quartet;
    std::next_permutation(quartet.begin(), quartet.end());
  }
  return quartets;
}();

constexpr auto products = [] {
  std::array<std::array<SlotPermutation, quartet_count>, quartet_count> table{};
  for (std::size_t first = 0; first < quartet_count; ++first) {
    for (std::size_t second = 0; second < quartet_count; ++second) {
      Quartet product{};
      for (std::size_t slot = 0; slot < max_class_size; ++slot) {
        product[slot] = all_quartets[second][all_quartets[first][slot]];
      }
      table[first][second] = to_slot_permutation(product);
    }
  }
  return table;
}();

/// The number of an ordering of four tiles that all differ.
std::size_t number_by_pairs(const Quartet& members) {
  Quartet slot_of{};
  for (std::uint8_t slot = 0; slot < max_class_size; ++slot) {
    slot_of[members[slot]] = slot;
  }
  const std::size_t partner_of_first = slot_of[members[0] ^ 1U];
  const std::size_t first_pair_reversed = slot_of[0] > slot_of[1] ? 1 : 0;
  const std::size_t second_pair_reversed = slot_of[2] > slot_of[3] ? 2 : 0;
  const std::size_t second_pair_leads = members[0] >= 2 ? 4 : 0;
  const std::size_t plane = partner_of_first - 1;
  return lanes_per_plane * plane + first_pair_reversed + second_pair_reversed + second_pair_leads;
}

}  // namespace

SlotPermutation compose(SlotPermutation first, SlotPermutation second) {
  return products[static_cast<std::size_t>(first)][static_cast<std::size_t>(second)];
}

SlotPermutation slot_cycle(std::size_t from, std::size_t to) {
  // To list where each tile goes is to list where each came from after the opposite shift.
  return to_slot_permutation(shifted(identity_quartet, to, from));
}

AxisClass::AxisClass(std::size_t of_size, Quartet members) : size(of_size) {
  const bool has_pairs = size == max_class_size && members == identity_quartet;
  do {
    const std::size_t number = has_pairs ? number_by_pairs(members) : lanes;
    orderings_[number] = members;
    numbers_[digits_of(members)] = static_cast<std::uint8_t>(number);
    ++lanes;
  } while (std::next_permutation(members.begin(), members.begin() + std::min(size, members.size())));
  if (has_pairs) {
    planes = max_class_planes;
    lanes = lanes_per_plane;
  }
}

bool LaneShuffle::keeps_lanes() const {
  return std::ranges::is_sorted(to);
}

std::uint8_t LaneShuffle::applied_to(unsigned lanes) const {
  unsigned shuffled = 0;
  for (std::size_t lane = 0; lane < lanes_per_plane; ++lane) {
    shuffled |= (lanes >> lane & 1U) << to[lane];
  }
  return static_cast<std::uint8_t>(shuffled);
}

LaneShuffle lane_shuffle(const AxisClass& axis, std::size_t plane, SlotPermutation permutation,
                         const Quartet& renaming) {
  LaneShuffle shuffle;
  std::iota(shuffle.to.begin(), shuffle.to.end(), 0);
  shuffle.from = shuffle.to;
  const Quartet target_slot = all_quartets[static_cast<std::size_t>(permutation)];
  if (!std::equal(target_slot.begin() + axis.size, target_slot.end(), identity_quartet.begin() + axis.size)) {
    return shuffle;  // It moves a slot that the class lacks.
  }
  for (std::size_t lane = 0; lane < axis.lanes; ++lane) {
    const Quartet before = axis.ordering(plane, lane);
    Quartet members{};
    for (std::size_t slot = 0; slot < max_class_size; ++slot) {
      members[target_slot[slot]] = renaming[before[slot]];
    }
    const std::size_t target = axis.number_of(members);
    shuffle.target_plane = target / lanes_per_plane;
    shuffle.to[lane] = static_cast<std::uint8_t>(target % lanes_per_plane);
    shuffle.from[target % lanes_per_plane] = static_cast<std::uint8_t>(lane);
  }
  return shuffle;
}

}  // namespace tilecensus
