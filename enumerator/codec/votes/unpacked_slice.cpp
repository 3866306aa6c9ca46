#include "enumerator/codec/votes/unpacked_slice.hpp"

#include <algorithm>

namespace tilecensus {
namespace {

/// A voter that lies no more blocks back is still in the cache.
constexpr std::size_t near_blocks = 100;

/// Two bits for each turn, which are set if it has this weight.
std::uint64_t origins_of_weight(const std::vector<Turn>& turns, std::size_t weight) {
  std::uint64_t origins = 0;
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    origins |= turns[turn].weight == weight ? std::uint64_t{3} << (2 * turn) : 0;
  }
  return origins;
}

}  // namespace

UnpackedSlice::UnpackedSlice(const Layout& layout, const Turns& turns)
    : all_turns_(turns),
      memory_(layout.blocks_per_slice() * sizeof(BlockBits)),
      blocks_(layout.blocks_per_slice()) {
  full_.fill(layout.shape().used_lanes());
}

std::uint64_t UnpackedSlice::memory_bytes(const Layout& layout) {
  return layout.blocks_per_slice() * (sizeof(BlockBits) + sizeof(void*));
}

void UnpackedSlice::begin(SliceId slice) {
  turns_ = all_turns_.of(slice);
  strong_ = origins_of_weight(turns_, strong_votes);
  doubled_ = origins_of_weight(turns_, 2);
  added_ = 0;
  std::ranges::fill(blocks_, &empty_);
}

void UnpackedSlice::add(std::span<const PackedBlock> blocks) {
  auto* const places = reinterpret_cast<BlockBits*>(memory_.bytes().data());
  for (const PackedBlock& block : blocks) {
    blocks_[index_of(block.id)] = block.occupancy == Occupancy::full() ? &full_ : &places[added_++];
  }
  coming_->block.reset();
}

VotedBlock UnpackedSlice::with_voters(const PackedBlock& block, BlockId next) {
  std::swap(current_, coming_);
  if (current_->block != block.id) {
    find_voters(block.id, *current_);
  }
  find_voters(next, *coming_);
  return {block.occupancy, (*this)[block.id], current_->voters, {coming_->far.data(), coming_->far_count}};
}

void UnpackedSlice::find_voters(BlockId block, Found& found) const {
  // No branch could predict which origins are earlier. So all are looked up, and bit masks note which count.
  constexpr std::size_t origins_ahead = 8;
  const std::size_t ahead = std::min(index_of(block) + origins_ahead, blocks_.size() - 1);
  std::array<Voter, 2 * most_turns> candidates;  // NOLINT(*-member-init): written before it is read
  std::uint64_t listed = 0;
  std::uint64_t far = 0;
  std::size_t votes = 0;
  std::size_t index = 0;
  for (const Turn& turn : turns_) {
    if (votes + 2 * turn.weight > most_outer_votes) {
      break;
    }
    __builtin_prefetch(&turn.origins[ahead]);
    for (const Origin origin : turn.origins[index_of(block)]) {
      const auto is_earlier = static_cast<std::uint64_t>(origin.block < block);
      const BlockBits* const bits = blocks_[index_of(origin.block)];
      candidates[index] = {bits, origin.reordering};
      votes += is_earlier * turn.weight;
      listed |= (is_earlier & static_cast<std::uint64_t>(bits != &empty_)) << index;
      far |= static_cast<std::uint64_t>(index_of(origin.block) + near_blocks < index_of(block)) << index;
      ++index;
    }
  }

  std::size_t far_count = 0;
  found.far[far_count++] = blocks_[index_of(block)];
  for_each_bit(far & listed, [&](std::size_t voter) { found.far[far_count++] = candidates[voter].bits; });
  found.far_count = far_count;

  const Voter nobody{&empty_, {}};
  auto& list = found.voters.list;
  std::fill_n(list.begin(), strong_voters, nobody);
  for_each_bit(listed & strong_, [&](std::size_t voter) { list[voter] = candidates[voter]; });
  std::size_t size = strong_voters;
  const auto append = [&](std::size_t voter) { list[size++] = candidates[voter]; };
  for_each_bit(listed & ~strong_, append);
  for_each_bit(listed & doubled_, append);
  std::fill_n(&list[size], voters_at_once, nobody);
  const std::size_t groups = (size - strong_voters + voters_at_once - 1) / voters_at_once;
  found.voters.listed = strong_voters + groups * voters_at_once;
  found.voters.votes = votes;
  found.block = block;
}

}  // namespace tilecensus
