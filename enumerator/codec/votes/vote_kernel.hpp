#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/codec/votes/bit_streams.hpp"
#include "enumerator/codec/votes/cuts.hpp"
#include "enumerator/codec/votes/vote_shuffles.hpp"
#include "enumerator/kernels/packed.hpp"

namespace tilecensus {

/// A list of voters starts with two strong ones, which have four votes each. The others have one.
inline constexpr std::size_t strong_voters = 2;
inline constexpr std::size_t strong_votes = 4;
inline constexpr std::size_t most_plain_voters = 16;
inline constexpr std::size_t most_listed_voters = strong_voters + most_plain_voters;

/// An earlier block of the slice, which votes on each state.
struct Voter {
  const BlockBits* bits;
  Reordering reordering;
};

/// The voters of one block from outside it.
struct OuterVoters {
  std::size_t votes = 0;
  /// An empty block stands in for a missing strong voter, and makes up the last voters_at_once.
  std::size_t listed = 0;
  std::array<Voter, most_listed_voters + voters_at_once> list{};
};

/// All that the kernel needs to know of a block.
struct VotedBlock {
  Occupancy occupancy;
  BlockBits& bits;  ///< only the decoder writes them
  const OuterVoters& voters;
  std::span<const BlockBits* const> coming;  ///< what the next block needs, and may have left the cache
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

/// How the encoder's guesses on one block came out, by plane in the order of coding.
struct BlockGuesses {
  BlockBits wrong;
  BlockBits likely;
  BlockBits perhaps;
  BlockBits pieces;
};

/// The inner loops of the voting codec, for one block shape on one instruction set. Each takes one block, and
/// handles the planes that its occupancy lists.
class VoteKernel {
 public:
  VoteKernel() = default;
  VoteKernel(const VoteKernel&) = delete;
  VoteKernel& operator=(const VoteKernel&) = delete;
  virtual ~VoteKernel() = default;

  virtual void sample(const VotedBlock& block, VoteSample& sample) const = 0;
  virtual void encode(const VotedBlock& block, const CutTable& cuts, BlockGuesses& guesses,
                      Misses<BitWriter>& misses) const = 0;
  /// Sets all the block's planes. For each listed one it reads at most a plane's worth of each grade.
  virtual void decode(const VotedBlock& block, const CutTable& cuts, Misses<BitReader>& misses) const = 0;

  /// Writes a block's masks and bytes, and returns how many bytes it has; more than `space` if they do not
  /// fit.
  virtual std::size_t pack(Occupancy occupancy, const BlockBits& bits, std::uint64_t* masks,
                           std::span<std::uint8_t> space) const = 0;
};

}  // namespace tilecensus
