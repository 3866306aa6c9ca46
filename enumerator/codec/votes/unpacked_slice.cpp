#include "enumerator/codec/votes/unpacked_slice.hpp"

#include <algorithm>

namespace tilecensus {

UnpackedSlice::UnpackedSlice(const Layout& layout, const Turns& turns)
    : all_turns_(turns), memory_(layout.blocks_per_slice() * sizeof(BlockBits)), blocks_(layout.blocks_per_slice()) {
  full_.fill(layout.shape().used_lanes());
}

std::uint64_t UnpackedSlice::memory_bytes(const Layout& layout) {
  return layout.blocks_per_slice() * (sizeof(BlockBits) + sizeof(void*));
}

void UnpackedSlice::begin(SliceId slice) {
  turns_ = all_turns_.of(slice);
  added_ = 0;
  std::ranges::fill(blocks_, &empty_);
}

BlockBits& UnpackedSlice::add(BlockId block) {
  BlockBits* bits = reinterpret_cast<BlockBits*>(memory_.bytes().data()) + added_++;
  blocks_[index_of(block)] = bits;
  return *bits;
}

void UnpackedSlice::find_voters(BlockId block, BlockId next, OuterVoters& voters) const {
  // Whether an origin is earlier is too hard to predict, so each is written, and only then counted or not.
  std::size_t count = 0;
  std::size_t listed = 0;
  for (const Turn& turn : turns_) {
    if (count + 2 * turn.weight > most_outer_voters) {
      break;
    }
    for (const Origin origin : turn.origins[index_of(block)]) {
      const Voter voter{blocks_[index_of(origin.block)], origin.reordering};
      voters.list[listed] = voter;
      voters.list[listed + 1] = voter;
      const std::size_t votes = turn.weight * static_cast<std::size_t>(origin.block < block);
      count += votes;
      listed += votes * static_cast<std::size_t>(voter.bits != &empty_);
    }
  }
  std::fill_n(&voters.list[listed], voters_at_once, Voter{&empty_, {}});
  voters.count = count;
  voters.listed = (listed + voters_at_once - 1) / voters_at_once * voters_at_once;
  static const std::size_t near = atoi(getenv("NEAR"));
  std::size_t coming = 0;
  const BlockBits* own = blocks_[index_of(next)];
  voters.coming_list[coming++] = own != &empty_ ? own : reinterpret_cast<BlockBits*>(memory_.bytes().data()) + added_ + 1;
  for (const Turn& turn : turns_) {
    __builtin_prefetch(turn.origins.data() + index_of(next) + 8);
    for (const Origin origin : turn.origins[index_of(next)]) {
      voters.coming_list[coming] = blocks_[index_of(origin.block)];
      coming += static_cast<std::size_t>(index_of(origin.block) + near < index_of(next));
    }
  }
  voters.coming = coming;
}

}  // namespace tilecensus
