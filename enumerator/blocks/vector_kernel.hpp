#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "enumerator/blocks/gathering.hpp"
#include "enumerator/blocks/packed.hpp"
#include "enumerator/blocks/piles.hpp"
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

  /// Drops the zero bytes of `words`. Writes a mask byte for each word, and returns how many bytes it kept.
  /// The input and both outputs need slack.
  virtual std::size_t squeeze(std::span<const std::uint64_t> words, std::uint8_t* masks,
                              std::uint8_t* kept) const = 0;

  /// Undoes squeeze. Returns false, with `words` undefined, unless the masks call for exactly the kept bytes.
  /// Both inputs and the output need slack.
  virtual bool expand(const std::uint8_t* masks, std::span<const std::uint8_t> kept,
                      std::span<std::uint64_t> words) const = 0;

  /// Writes the kind of each of an indexed run's planes, from its blocks and masks alone.
  virtual BytesByKind sort_planes(PackedRun run, std::uint8_t* kinds) const = 0;
  /// Copies a run's bytes to their piles, and back. Both take the piles' starts, and return their ends.
  virtual Piles deal(PackedRun run, std::size_t bands, const std::uint8_t* kinds, Piles piles) const = 0;
  virtual Piles collect(Piles piles, std::size_t bands, const std::uint8_t* kinds, PackedRun run) const = 0;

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
