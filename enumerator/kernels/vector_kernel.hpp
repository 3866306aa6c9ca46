#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "enumerator/kernels/block_sources.hpp"
#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/kernels/packed.hpp"
#include "enumerator/layout/wide_shuffles.hpp"

namespace tilecensus {

/// What one call of VectorKernel::merge made.
struct Merged {
  Chunk chunk;
  std::uint64_t states = 0;
};

/// The inner loops for one block shape on one instruction set. All sets give the same bytes.
class VectorKernel {
 public:
  VectorKernel() = default;
  VectorKernel(const VectorKernel&) = delete;
  VectorKernel& operator=(const VectorKernel&) = delete;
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

/// Each kernel_NAME.cpp compiles this for its own instruction set.
template <class Isa>
std::unique_ptr<VectorKernel> vector_kernel_for(const BlockShape& shape);

std::unique_ptr<VectorKernel> make_vector_kernel(Kernel wanted, const BlockShape& shape);

}  // namespace tilecensus
