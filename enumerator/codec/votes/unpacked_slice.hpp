#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/codec/votes/turns.hpp"
#include "enumerator/codec/votes/vote_kernel.hpp"
#include "storage/memory_region.hpp"

namespace tilecensus {

/// The blocks of one slice so far, as plain bits, so that they can vote on later ones.
class UnpackedSlice {
 public:
  UnpackedSlice(const Layout& layout, const Turns& turns);

  static std::uint64_t memory_bytes(const Layout& layout);

  /// Forgets all blocks, and starts on a slice.
  void begin(SliceId slice);

  void add_full(BlockId block) { blocks_[index_of(block)] = &full_; }
  /// Returns the place for the block's bits. Each block may be added once.
  BlockBits& add(BlockId block);

  [[nodiscard]] const BlockBits& operator[](BlockId block) const { return *blocks_[index_of(block)]; }

  /// Finds the earlier blocks that a turn leads to, each as often as its weight.
  void find_voters(BlockId block, BlockId next, OuterVoters& voters) const;

 private:
  BlockBits empty_{};
  BlockBits full_{};
  const Turns& all_turns_;
  std::vector<Turn> turns_;
  MemoryRegion memory_;
  std::size_t added_ = 0;
  std::vector<const BlockBits*> blocks_;
};

}  // namespace tilecensus
