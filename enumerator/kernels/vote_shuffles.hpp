// Which plane of a voter stands for each plane of a block, and how its lanes are shuffled.
//
// A permutation of a class's slots shuffles the lanes in one of at most eight ways, and the lane that comes
// first tells which. That lane is the shuffle's number.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/layout/block.hpp"

namespace tilecensus {

/// A shuffle of the bytes and one of the words have one number together.
inline constexpr std::size_t plane_shuffle_count = lanes_per_plane * lanes_per_plane;

/// Outer voters are added eight at a time.
inline constexpr std::size_t voters_at_once = 8;

/// So many turns of a class lead from one of its planes to another.
inline constexpr std::size_t turns_between_planes = 4;
/// The numbers of their shuffles.
using ShuffleSet = std::array<std::uint8_t, turns_between_planes>;

/// By a block's plane. Those of the three axes add up.
struct alignas(plane_bytes) VoterPlanes {
  std::array<std::uint16_t, 32> offsets;   ///< of the voter's plane in its block, in bytes
  std::array<std::uint16_t, 32> shuffles;  ///< the number of its plane shuffle, times the bytes of a plane
};

/// The four turns of one class that lead from an earlier plane of the same block.
struct InnerTurns {
  std::uint8_t plane = 0;
  std::uint8_t set = 0;  ///< the index of their ShuffleSet
};

/// The voters of one plane from inside its block.
struct InnerVoters {
  std::vector<InnerTurns> by_bits;    ///< those that take a bit shuffle
  std::vector<InnerTurns> by_planes;  ///< those that take a plane shuffle
  std::size_t votes = 0;
};

struct VoteShuffles {
  explicit VoteShuffles(const BlockShape& shape);

  /// By axis, then by number.
  std::array<std::array<LaneShuffle, lanes_per_plane>, axis_count> lane_shuffles{};
  /// By axis, then by slot permutation.
  std::array<std::array<VoterPlanes, quartet_count>, axis_count> voter_planes{};
  /// By slot permutation of the bit axis, then by plane: the number of the bit shuffle.
  std::array<std::array<std::uint8_t, max_block_planes>, quartet_count> bit_shuffles{};

  std::vector<ShuffleSet> bit_sets;    ///< of bit shuffles
  std::vector<ShuffleSet> plane_sets;  ///< of plane shuffles
  std::array<InnerVoters, max_block_planes> inner_voters;
  /// The planes by their number of inner voters, which is the order of coding. None votes within its level.
  std::vector<PlaneSet> levels;
};

}  // namespace tilecensus
