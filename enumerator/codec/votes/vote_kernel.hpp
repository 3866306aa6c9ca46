#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/blocks/packed.hpp"
#include "enumerator/codec/votes/bit_streams.hpp"
#include "enumerator/codec/votes/cuts.hpp"
#include "enumerator/codec/votes/vote_shuffles.hpp"

namespace tilecensus {

/// With the 24 inner voters that a plane can have, their votes stay below the highest cut.
inline constexpr std::size_t most_outer_voters = 36;

/// An earlier block of the slice, with one vote on each state.
struct Voter {
  const BlockBits* bits = nullptr;
  Reordering reordering;
};

/// The voters of one block from outside it.
struct OuterVoters {
  std::size_t count = 0;
  /// Empty blocks add no votes. They are listed only to make the list a multiple of voters_at_once.
  std::size_t listed = 0;
  std::array<Voter, most_outer_voters + voters_at_once> list{};
  /// Blocks that the next one needs, and that may have left the cache: they are prefetched meanwhile.
  std::size_t coming = 0;
  std::array<const BlockBits*, most_outer_voters + 2> coming_list{};
};

/// A place in the wrong guesses of each grade. Those of sure guesses are few, so they are packed as planes.
/// The other two grades have a bit for each guess.
template <class BitStream>
struct Misses {
  std::uint64_t* sure_masks;
  std::uint8_t* sure_bytes;
  BitStream likely;
  BitStream perhaps;
};

/// The inner loops of the voting codec, for one block shape on one instruction set. Each takes one block, and
/// handles the planes that its occupancy lists.
class VoteKernel {
 public:
  VoteKernel() = default;
  VoteKernel(const VoteKernel&) = delete;
  VoteKernel& operator=(const VoteKernel&) = delete;
  virtual ~VoteKernel() = default;

  virtual void sample(Occupancy occupancy, const BlockBits& bits, const OuterVoters& voters,
                      VoteSample& sample) const = 0;

  virtual void encode(Occupancy occupancy, const BlockBits& bits, const OuterVoters& voters,
                      const CutTable& cuts, Misses<BitWriter>& misses) const = 0;

  /// Sets all planes of `bits`. It may read a block's worth of each kind of misses.
  virtual void decode(Occupancy occupancy, BlockBits& bits, const OuterVoters& voters, const CutTable& cuts,
                      Misses<BitReader>& misses) const = 0;

  /// Writes a block's masks and bytes, and returns how many bytes it has; more than `room` if they do not fit.
  virtual std::size_t pack(Occupancy occupancy, const BlockBits& bits, std::uint64_t* masks,
                           std::span<std::uint8_t> room) const = 0;
};

}  // namespace tilecensus
