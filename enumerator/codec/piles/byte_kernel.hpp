#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/codec/piles/piles.hpp"
#include "enumerator/kernels/packed.hpp"

namespace tilecensus {

/// The inner loops that move whole bytes, for one block shape on one instruction set.
class ByteKernel {
 public:
  ByteKernel() = default;
  ByteKernel(const ByteKernel&) = delete;
  ByteKernel& operator=(const ByteKernel&) = delete;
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
