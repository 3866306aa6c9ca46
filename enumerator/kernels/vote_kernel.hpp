#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/kernels/bit_streams.hpp"
#include "enumerator/kernels/packed.hpp"
#include "enumerator/kernels/vote_shuffles.hpp"

namespace tilecensus {

/// The votes for a state are counted in this many binary digits.
inline constexpr std::size_t vote_digits = 6;
inline constexpr std::size_t vote_range = 1U << vote_digits;

/// Five numbers of votes, from the lowest, which part six verdicts: surely out of the ball, likely out,
/// perhaps out, perhaps in, likely in and surely in. A state with as many votes as a cut lies above it.
using Cuts = std::array<std::uint8_t, 5>;

/// Planes share their cuts if they can have as many votes, and their blocks are alike in being inverted or
/// not.
inline constexpr std::size_t vote_contexts = 2 * vote_range;
constexpr std::size_t vote_context(bool inverted, std::size_t most_votes) {
  return (inverted ? vote_range : 0) + most_votes;
}

using CutTable = std::array<Cuts, vote_contexts>;

/// How many sampled states had one number of votes.
struct VoteTally {
  std::uint32_t in = 0;
  std::uint32_t out = 0;
};

/// By context, then by votes.
using VoteSample = std::array<std::array<VoteTally, vote_range>, vote_contexts>;

/// A list of voters starts with two strong ones, which have four votes each. The others have one.
inline constexpr std::size_t strong_voters = 2;
inline constexpr std::size_t strong_votes = 4;
inline constexpr std::size_t most_plain_voters = 16;
inline constexpr std::size_t most_listed_voters = strong_voters + most_plain_voters;
static_assert(most_plain_voters % voters_at_once == 0);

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

/// The guesses of a grade below sure.
struct Grade {
  BlockBits states;
  BlockBits pieces;  ///< for each word, a bit for each of its states, which is set if the guess is wrong
};

/// Space for the guesses on one block, by plane in the order of coding.
struct BlockGuesses {
  BlockBits bits;  ///< the guesses, until the encoder makes them misses or the decoder corrects the sure ones
  Grade likely;
  Grade perhaps;
  std::array<std::uint32_t, max_block_planes> numbers;  ///< of the planes in their block
};

/// The inner loops of the voting codec. Each handles the planes that one block's occupancy lists.
class VoteKernel {
 public:
  virtual ~VoteKernel() = default;

  virtual void sample(const VotedBlock& block, VoteSample& sample) const = 0;
  virtual void encode(const VotedBlock& block, const CutTable& cuts, BlockGuesses& guesses,
                      Misses<BitWriter>& misses) const = 0;
  /// Sets all the block's planes. For each listed one it reads at most a plane's worth of each grade.
  virtual void decode(const VotedBlock& block, const CutTable& cuts, BlockGuesses& guesses,
                      Misses<BitReader>& misses) const = 0;

  /// Writes a block's masks and bytes, and returns how many bytes it has; more than `space` if they do not
  /// fit.
  virtual std::size_t pack(Occupancy occupancy, const BlockBits& bits, std::uint64_t* masks,
                           std::span<std::uint8_t> space) const = 0;
};

}  // namespace tilecensus
