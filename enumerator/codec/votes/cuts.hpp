// From the votes for a state to a guess, and to the grade of that guess.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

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
struct Outcomes {
  std::uint32_t in = 0;
  std::uint32_t out = 0;
};

/// By context, then by votes.
using VoteSample = std::array<std::array<Outcomes, vote_range>, vote_contexts>;

/// The cuts that would code the sample in the fewest bits.
CutTable best_cuts(const VoteSample& sample);

}  // namespace tilecensus
