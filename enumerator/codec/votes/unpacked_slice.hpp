#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/codec/votes/turns.hpp"
#include "enumerator/kernels/vote_kernel.hpp"
#include "storage/system/memory_region.hpp"

namespace tilecensus {

/// The format's limit on the turns that a record lists.
inline constexpr std::size_t most_turns = 31;

/// The blocks of one slice so far, as plain bits, so that they can vote on later ones.
class UnpackedSlice {
 public:
  UnpackedSlice(const Layout& layout, const Turns& turns)
      : all_turns_(turns),
        strong_turn_(turns.off_the_axes()),
        memory_(layout.blocks_per_slice() * sizeof(BlockBits)),
        blocks_(layout.blocks_per_slice()) {
    full_.fill(layout.shape().used_lanes());
  }

  static std::uint64_t memory_bytes(const Layout& layout) {
    return layout.blocks_per_slice() * (sizeof(BlockBits) + sizeof(void*));
  }

  /// Forgets all blocks, and starts on a slice in which these turns vote.
  void begin(std::span<const Triple> triples) {
    turns_.clear();
    for (const Triple triple : triples) {
      turns_.push_back(all_turns_.of(triple));
    }
    added_ = 0;
    std::ranges::fill(blocks_, &empty_);
  }

  /// Gives each block of the slice's next chunk a place. The caller sets the bits of those that are not full.
  void add(std::span<const PackedBlock> blocks) {
    auto* const places = reinterpret_cast<BlockBits*>(memory_.bytes().data());
    for (const PackedBlock& block : blocks) {
      blocks_[index_of(block.id)] = block.occupancy == Occupancy::full() ? &full_ : &places[added_++];
    }
    coming_->block.reset();
  }

  [[nodiscard]] BlockBits& operator[](BlockId block) { return *blocks_[index_of(block)]; }

  /// Finds a block's voters. The result lasts until the next call. To name the block of the next call lets
  /// the kernel prefetch for it.
  [[nodiscard]] VotedBlock with_voters(const PackedBlock& block, const PackedBlock& next) {
    std::swap(current_, coming_);
    if (current_->block != block.id) {
      find_voters(block.id, *current_);
    }
    find_voters(next.id, *coming_);
    const bool is_worth_it = std::popcount(next.occupancy.planes()) >= least_planes_to_prefetch;
    const std::span<const BlockBits* const> far(coming_->far.data(), is_worth_it ? coming_->far_count : 0);
    return {block.occupancy, (*this)[block.id], current_->voters, far};
  }

 private:
  /// A voter that lies no more blocks back is still in the cache.
  static constexpr std::size_t near_blocks = 100;
  /// Voters are prefetched whole, but a block reads only one of their planes for each of its own.
  static constexpr int least_planes_to_prefetch = 8;

  struct Found {
    std::optional<BlockId> block;
    OuterVoters voters;
    std::size_t far_count = 0;
    std::array<const BlockBits*, most_listed_voters + 2> far{};
  };

  /// Finds the earlier blocks that a turn leads from, and notes which lie far back.
  void find_voters(BlockId block, Found& found) const {
    const auto voter_of = [&](VoterBlock origin) {
      return Voter{blocks_[index_of(origin.block)], origin.reordering};
    };
    const Voter nobody{&empty_, {}};
    auto& list = found.voters.list;
    std::size_t votes = 0;
    for (std::size_t direction = 0; direction < strong_voters; ++direction) {
      const VoterBlock origin =
          strong_turn_.empty() ? VoterBlock{block, {}} : strong_turn_[index_of(block)][direction];
      list[direction] = origin.block < block ? voter_of(origin) : nobody;
      votes += origin.block < block ? strong_votes : 0;
    }

    // No branch could predict which origins are earlier, so each is written, and the next may replace it.
    constexpr std::size_t origins_ahead = 8;
    const std::size_t ahead = std::min(index_of(block) + origins_ahead, blocks_.size() - 1);
    // NOLINTNEXTLINE(*-member-init): written before it is read
    std::array<const VoterBlock*, 2 * most_turns + 1> earlier;
    std::size_t plain = 0;
    for (const Turn turn : turns_) {
      __builtin_prefetch(&turn[ahead]);
      for (const VoterBlock& origin : turn[index_of(block)]) {
        earlier[plain] = &origin;
        plain += origin.block < block ? 1 : 0;
      }
    }
    plain = std::min(plain, most_plain_voters);

    found.far = {blocks_[index_of(block)], list[0].bits, list[1].bits};
    std::size_t far_count = 1 + strong_voters;
    for (std::size_t index = 0; index < plain; ++index) {
      const VoterBlock origin = *earlier[index];
      const Voter voter = voter_of(origin);
      list[strong_voters + index] = voter;
      found.far[far_count] = voter.bits;
      far_count += index_of(origin.block) + near_blocks < index_of(block) ? 1 : 0;
    }
    found.far_count = far_count;
    std::fill_n(&list[strong_voters + plain], voters_at_once, nobody);
    found.voters.listed = strong_voters + (plain + voters_at_once - 1) / voters_at_once * voters_at_once;
    found.voters.votes = votes + plain;
    found.block = block;
  }

  BlockBits empty_{};
  BlockBits full_{};
  const Turns& all_turns_;
  Turn strong_turn_;
  std::vector<Turn> turns_;
  MemoryRegion memory_;
  std::size_t added_ = 0;
  std::vector<BlockBits*> blocks_;
  std::array<Found, 2> found_{};
  Found* current_ = found_.data();
  Found* coming_ = &found_[1];
};

}  // namespace tilecensus
