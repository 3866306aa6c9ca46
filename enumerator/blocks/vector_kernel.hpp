#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "enumerator/blocks/gathering.hpp"
#include "enumerator/blocks/packed.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// What one call of VectorKernel::merge made.
struct Merged {
  PackedRun run;
  std::uint64_t states = 0;
};

/// The inner loops for one block shape on one instruction set. All sets give the same bytes.
class VectorKernel {
 public:
  VectorKernel() = default;
  VectorKernel(const VectorKernel&) = delete;
  VectorKernel& operator=(const VectorKernel&) = delete;
  virtual ~VectorKernel() = default;

  /// Packs the union of each block's reordered sources into `room`, for as many of `blocks` as surely fit.
  [[nodiscard]] virtual Merged merge(const Gathering& gathering, std::span<const BlockId> blocks,
                                     PackedRun room) const = 0;

  /// Sets each block's offsets from the occupancies and masks. Returns the sizes that those call for;
  /// it stops early, with too many masks, rather than read past them.
  [[nodiscard]] virtual RunSize index(PackedRun run) const = 0;

  /// The states in an indexed run.
  [[nodiscard]] virtual std::uint64_t count(PackedRun run) const = 0;

  /// One block of an indexed run, as plain bits.
  virtual void unpack(PackedRun run, const PackedBlock& block, BlockBits& bits) const = 0;
};

/// The kernels that this CPU can run, fastest first.
std::vector<Kernel> supported_kernels();

/// Resolves `automatic`. Throws InputError for a kernel that this CPU cannot run.
Kernel resolve_kernel(Kernel wanted);

std::unique_ptr<VectorKernel> make_vector_kernel(Kernel wanted, const BlockShape& shape);

// Each is compiled for its own instruction set. Call them through make_vector_kernel.
std::unique_ptr<VectorKernel> make_portable_kernel(const BlockShape& shape);
std::unique_ptr<VectorKernel> make_avx2_kernel(const BlockShape& shape);
std::unique_ptr<VectorKernel> make_avx512_kernel(const BlockShape& shape);

}  // namespace tilecensus
