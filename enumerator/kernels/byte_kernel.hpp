// For entropy coding, a chunk's bytes are sorted into piles of like bytes, by what a reader knows before it
// has them: the blocks and the masks.
//
// Along the bit axis, each plane has its own nearer and farther lanes, and inversion reverses them: that
// makes six kinds of plane. Bands divide those further. Swapping the tiles of a pair changes a distance
// little, so a byte tends to be as dense as the four that are one such swap away on the other two axes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/kernels/packed.hpp"

namespace tilecensus {

inline constexpr std::size_t plane_kinds = 2 * max_class_planes;
inline constexpr std::size_t max_bands = 3;
using BytesByKind = std::array<std::size_t, plane_kinds>;
/// A place in each pile, by band and then by kind. Every pile has slack.
using Piles = std::array<std::uint8_t*, max_bands * plane_kinds>;

/// Bit i of the result is bit i XOR `Distance` of the mask. The distance is a power of two.
template <unsigned Distance>
constexpr std::uint64_t exchanged(std::uint64_t mask) {
  constexpr std::uint64_t lower_halves = ~std::uint64_t{0} / ((std::uint64_t{1} << Distance) + 1);
  return (mask & lower_halves) << Distance | (mask >> Distance & lower_halves);
}

/// Splits a plane's mask by how many of those four bytes are non-zero: the rest, then all four, then three.
template <std::size_t Bands>
constexpr std::array<std::uint64_t, Bands> split_into_bands(std::uint64_t mask) {
  const std::uint64_t both_in_word = exchanged<1>(mask) & exchanged<2>(mask);
  const std::uint64_t any_in_word = exchanged<1>(mask) | exchanged<2>(mask);
  const std::uint64_t both_across = exchanged<8>(mask) & exchanged<16>(mask);
  const std::uint64_t any_across = exchanged<8>(mask) | exchanged<16>(mask);
  const std::uint64_t four = mask & both_in_word & both_across;
  const std::uint64_t three_or_four = mask & ((both_in_word & any_across) | (any_in_word & both_across));
  if constexpr (Bands == 1) {
    return {mask};
  } else if constexpr (Bands == 2) {
    return {mask ^ four, four};
  } else {
    return {mask ^ three_or_four, four, three_or_four ^ four};
  }
}

/// The inner loops that move whole bytes.
class ByteKernel {
 public:
  virtual ~ByteKernel() = default;

  /// Drops the zero bytes of `words`. Writes a mask byte for each word, and returns how many bytes it kept.
  /// The input and both outputs need slack.
  virtual std::size_t squeeze(std::span<const std::uint64_t> words, std::uint8_t* masks,
                              std::uint8_t* kept) const = 0;

  /// Undoes squeeze. Returns false, with `words` undefined, unless the masks call for exactly the kept bytes.
  /// Both inputs and the output need slack.
  virtual bool expand(const std::uint8_t* masks, std::span<const std::uint8_t> kept,
                      std::span<std::uint64_t> words) const = 0;

  /// Writes the kind of each of an indexed chunk's planes, from its blocks and masks alone.
  virtual BytesByKind sort_planes(Chunk chunk, std::uint8_t* kinds) const = 0;
  /// Copies a chunk's bytes to their piles, and back. Both take the piles' starts, and return their ends.
  virtual Piles distribute(Chunk chunk, std::size_t bands, const std::uint8_t* kinds, Piles piles) const = 0;
  virtual Piles collect(Piles piles, std::size_t bands, const std::uint8_t* kinds, Chunk chunk) const = 0;
};

}  // namespace tilecensus
