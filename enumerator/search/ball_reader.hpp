// Looks into stored balls, for all that is not the layer loop: antipodes, listings, checks and tables.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/search/worker_pool.hpp"

namespace tilecensus {

/// Sees one block that is not empty. Only the shape's planes of `bits` are set.
using BlockVisitor = std::function<void(SliceId slice, BlockId block, const BlockBits& bits)>;

/// Visits stored slices in parallel. One thread sees a slice's blocks, in ascending order. The images of
/// each slice are in its ball too, and are not visited. Even without a visitor, each record is
/// decoded, which checks it against its count.
void visit_blocks(WorkerPool& workers, std::span<const RecordInfo> records, const BlockVisitor& visit = {});

/// One slice in two balls. It has gained the states that are in the later and not in the earlier.
struct SliceGain {
  RecordInfo earlier;
  RecordInfo later;

  /// The memory in which both can be decoded: a whole number of planes.
  [[nodiscard]] std::size_t buffer_bytes() const;
};

/// The states that a block has gained, 64 bits to a word.
using GainedWords = std::span<const std::uint64_t>;

/// Calls `visit` for each block that has gained states, in ascending order, until it returns false. Only
/// within WorkerPool::run(), and with a buffer that is aligned as a plane.
void visit_gained_blocks(WorkerPool& workers, const SliceGain& gain, std::span<std::uint8_t> buffer,
                         const std::function<bool(BlockId, GainedWords)>& visit);

/// Calls `visit` with each bit, from the lowest, until it returns false. Returns false if it did.
template <class Visitor>
bool for_each_gained_bit(GainedWords words, Visitor visit) {
  for (std::size_t word = 0; word < words.size(); ++word) {
    for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
      if (!visit(static_cast<BitId>(64 * word + std::countr_zero(bits)))) {
        return false;
      }
    }
  }
  return true;
}

/// Calls `visit` with the address of each state of a slice that is in `later` and not in `earlier`, until it
/// returns false.
void visit_gained(WorkerPool& workers, SliceId slice, const RecordInfo& earlier, const RecordInfo& later,
                  const std::function<bool(Address)>& visit);

}  // namespace tilecensus
