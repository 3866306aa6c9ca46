#pragma once

#include <cstdint>
#include <span>

#include "enumerator/kernels/block_sources.hpp"
#include "enumerator/kernels/packed.hpp"
#include "enumerator/kernels/wide_shuffles.hpp"

namespace tilecensus {

/// What one call of VectorKernel::merge made.
struct Merged {
  Chunk chunk;
  std::uint64_t states = 0;
};

/// The inner loops that move, count and unpack blocks.
class VectorKernel {
 public:
  virtual ~VectorKernel() = default;

  /// Packs the union of each block's reordered sources into `space`, for as many of `blocks` as surely fit.
  [[nodiscard]] virtual Merged merge(const BlockSources& block_sources, std::span<const BlockId> blocks,
                                     Chunk space) const = 0;

  /// Sets each block's offsets from the occupancies and masks. Returns the sizes that those call for;
  /// it stops early, with too many masks, rather than read past them.
  [[nodiscard]] virtual ChunkSize index(Chunk chunk) const = 0;

  /// The states in an indexed chunk.
  [[nodiscard]] virtual std::uint64_t count(Chunk chunk) const = 0;

  /// One block of an indexed chunk, as plain bits.
  virtual void unpack(Chunk chunk, const PackedBlock& block, BlockBits& bits) const = 0;
};

}  // namespace tilecensus
