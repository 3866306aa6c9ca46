// Learns from a sample how many votes make a guess, and each grade of it.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "enumerator/kernels/vote_kernel.hpp"

namespace tilecensus {

/// What a state in the ball costs under each verdict, in thousandths of a bit; one that is out costs the
/// reverse. The three grades are wrong about 0.3%, 10% and 36% of the time.
inline constexpr std::array<std::int64_t, 6> cost_if_in{8381, 3322, 1474, 644, 152, 4};

/// Where the sample is silent, each number of votes counts as this many states, split by the squares of the
/// votes for and against.
inline constexpr std::int64_t prior_states = 8;
inline constexpr std::int64_t parts_of_a_state = 256;

struct WeightedOutcomes {
  std::int64_t in;
  std::int64_t out;
};

inline WeightedOutcomes with_prior(VoteTally outcomes, std::int64_t votes, std::int64_t most_votes) {
  const std::int64_t for_it = 1 + 4 * votes * votes;
  const std::int64_t against_it = 1 + 4 * (most_votes - votes) * (most_votes - votes);
  const std::int64_t prior = prior_states * parts_of_a_state;
  const std::int64_t prior_in = prior * for_it / (for_it + against_it);
  return {outcomes.in * parts_of_a_state + prior_in, outcomes.out * parts_of_a_state + prior - prior_in};
}

/// Where the verdict `lower` should give way to the next.
inline std::size_t best_cut(std::span<const WeightedOutcomes> by_votes, std::size_t lower) {
  const std::size_t reverse = cost_if_in.size() - 1 - lower;
  const std::int64_t loss_if_in = cost_if_in[lower] - cost_if_in[lower + 1];
  const std::int64_t gain_if_out = cost_if_in[reverse - 1] - cost_if_in[reverse];
  std::int64_t cost = 0;
  std::int64_t least_cost = 0;
  std::size_t cut = 0;
  for (std::size_t votes = 0; votes < by_votes.size(); ++votes) {
    cost += by_votes[votes].in * loss_if_in - by_votes[votes].out * gain_if_out;
    if (cost < least_cost) {
      least_cost = cost;
      cut = votes + 1;
    }
  }
  return cut;
}

/// The cuts that would code the sample in the fewest bits.
inline CutTable best_cuts(const VoteSample& sample) {
  CutTable table{};
  for (std::size_t context = 0; context < vote_contexts; ++context) {
    const std::size_t most_votes = std::min(context % vote_range, vote_range - 2);
    std::array<WeightedOutcomes, vote_range> by_votes{};
    for (std::size_t votes = 0; votes <= most_votes; ++votes) {
      by_votes[votes] = with_prior(sample[context][votes], static_cast<std::int64_t>(votes),
                                   static_cast<std::int64_t>(most_votes));
    }
    std::size_t cut = 0;
    for (std::size_t lower = 0; lower < table[context].size(); ++lower) {
      cut = std::max(cut, best_cut(std::span(by_votes).first(most_votes + 1), lower));
      table[context][lower] = static_cast<std::uint8_t>(cut);
    }
  }
  return table;
}

}  // namespace tilecensus
