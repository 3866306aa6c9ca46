#include "enumerator/kernels/vote_shuffles.hpp"

#include <algorithm>

namespace tilecensus {
namespace {

bool is_turn(SlotPermutation permutation) {
  return permutation != SlotPermutation::identity &&
         compose(permutation, compose(permutation, permutation)) == SlotPermutation::identity;
}

/// What an axis's lane shuffle adds to the number of a bit shuffle or a plane shuffle.
std::uint8_t shuffle_number(std::size_t axis, const LaneShuffle& shuffle) {
  return axis == word_axis ? shuffle.from[0] * lanes_per_plane : shuffle.from[0];
}

/// Adds their shuffles to `sets`, unless they are there.
InnerTurns inner_turns(const BlockShape& shape, std::size_t plane, std::size_t axis, std::size_t source,
                       std::vector<ShuffleSet>& sets) {
  const std::size_t target = shape.plane_along(axis, plane);
  InnerTurns voters{.plane = static_cast<std::uint8_t>(plane - (target - source) * shape.plane_stride(axis))};
  ShuffleSet set{};
  std::size_t found = 0;
  for (std::size_t index = 0; index < quartet_count; ++index) {
    const auto permutation = static_cast<SlotPermutation>(index);
    const LaneShuffle shuffle = lane_shuffle(shape.axes[axis], source, permutation, identity_quartet);
    if (is_turn(permutation) && shuffle.target_plane == target) {
      set.at(found++) = shuffle_number(axis, shuffle);
    }
  }
  std::ranges::sort(set);
  voters.set = std::ranges::find(sets, set) - sets.begin();
  if (voters.set == sets.size()) {
    sets.push_back(set);
  }
  return voters;
}

}  // namespace

VoteShuffles::VoteShuffles(const BlockShape& shape) {
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    const std::size_t stride = shape.plane_stride(axis);
    for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
      const std::size_t source = shape.plane_along(axis, plane);
      for (std::size_t index = 0; index < quartet_count; ++index) {
        const LaneShuffle shuffle =
            lane_shuffle(shape.axes[axis], source, static_cast<SlotPermutation>(index), identity_quartet);
        const std::size_t target = plane - source * stride + shuffle.target_plane * stride;
        lane_shuffles[axis][shuffle.from[0]] = shuffle;
        voter_planes[axis][index].offsets[target] = source * stride * plane_bytes;
        if (axis == bit_axis) {
          bit_shuffles[index][target] = shuffle_number(axis, shuffle);
        } else {
          voter_planes[axis][index].shuffles[target] = shuffle_number(axis, shuffle) * plane_bytes;
        }
      }
      for (std::size_t earlier = 0; earlier < source; ++earlier) {
        InnerVoters& inner = inner_voters[plane];
        (axis == bit_axis ? inner.by_bits : inner.by_planes)
            .push_back(inner_turns(shape, plane, axis, earlier, axis == bit_axis ? bit_sets : plane_sets));
        inner.votes += turns_between_planes;
      }
    }
  }
  for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
    const std::size_t level = inner_voters[plane].votes / turns_between_planes;
    levels.resize(std::max(levels.size(), level + 1));
    levels[level] |= PlaneSet{1} << plane;
  }
}

}  // namespace tilecensus
