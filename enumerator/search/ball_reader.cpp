#include "enumerator/search/ball_reader.hpp"

#include <array>
#include <limits>

namespace tilecensus {
namespace {

/// A stored slice, whose blocks are asked for in ascending order.
class SliceCursor {
 public:
  SliceCursor(WorkerPool& workers, const RecordInfo& record, std::span<std::uint8_t> buffer)
      : kernel_(workers.kernel()), is_full_(record.count == workers.layout().states_per_slice()) {
    workers.budget().require_fit(record.decoded_bytes, buffer.size());
    if (record.count > 0 && !is_full_) {
      chunks_ = workers.worker().load(record, buffer);
    }
  }

  /// Moves on to a block, and returns its occupancy.
  Occupancy seek(BlockId block) {
    while (chunk_ < chunks_.size() && chunks_[chunk_].blocks[entry_].id < block) {
      if (++entry_ == chunks_[chunk_].blocks.size()) {
        entry_ = 0;
        ++chunk_;
      }
    }
    const bool is_listed = chunk_ < chunks_.size() && chunks_[chunk_].blocks[entry_].id == block;
    const Occupancy unlisted = is_full_ ? Occupancy::full() : Occupancy();
    current_ = is_listed ? chunks_[chunk_].blocks[entry_] : PackedBlock{.id = block, .occupancy = unlisted};
    return current_.occupancy;
  }

  /// The first block from this one on that is not empty. If there is none, a number past the last block.
  std::size_t next_occupied(std::size_t block) {
    if (seek(static_cast<BlockId>(block)) != Occupancy()) {
      return block;
    }
    return chunk_ < chunks_.size() ? index_of(chunks_[chunk_].blocks[entry_].id)
                                   : std::numeric_limits<std::size_t>::max();
  }

  /// The bits of the block that was sought.
  const BlockBits& bits() {
    const bool has_bytes = current_.occupancy.planes() != 0;
    const Chunk no_bytes{.blocks = {}, .masks = {}, .bytes = {slack_.data(), 0}};
    kernel_.unpack(has_bytes ? chunks_[chunk_] : no_bytes,
                   has_bytes ? current_ : PackedBlock{current_.id, current_.occupancy}, bits_);
    return bits_;
  }

 private:
  BlockBits bits_{};
  std::array<std::uint8_t, packed_slack> slack_{};
  const VectorKernel& kernel_;
  bool is_full_;
  PackedSlice chunks_;
  std::size_t chunk_ = 0;
  std::size_t entry_ = 0;
  PackedBlock current_;
};

std::size_t aligned_size(const RecordInfo& record) {
  return (record.decoded_bytes + plane_bytes - 1) / plane_bytes * plane_bytes;
}

/// Fills `difference` with the bits of one block that another lacks, and returns whether there are any.
bool subtract(const BlockBits& bits, const BlockBits& lacking, std::span<std::uint64_t> difference) {
  std::uint64_t any = 0;
  for (std::size_t plane = 0; plane < difference.size() / plane_words; ++plane) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      const std::uint64_t own = bits[plane].words[word] & ~lacking[plane].words[word];
      difference[plane * plane_words + word] = own;
      any |= own;
    }
  }
  return any != 0;
}

}  // namespace

void visit_blocks(WorkerPool& workers, std::span<const RecordInfo> records, const BlockVisitor& visit) {
  const auto visit_slice = [&](std::size_t index, std::span<std::uint8_t> buffer) {
    if (records[index].count == 0) {
      return;
    }
    SliceCursor cursor(workers, records[index], buffer);
    for (std::uint32_t block = 0; visit && block < workers.layout().blocks_per_slice(); ++block) {
      if (cursor.seek(BlockId{block}) != Occupancy()) {
        visit(slice_of(records[index]), BlockId{block}, cursor.bits());
      }
    }
  };
  const std::size_t threads = workers.budget().threads;
  const std::size_t buffer_bytes = workers.cache().size() / threads / plane_bytes * plane_bytes;
  workers.run_tasks(records.size(), threads, buffer_bytes, visit_slice);
}

std::size_t SliceGain::buffer_bytes() const {
  return aligned_size(earlier) + aligned_size(later);
}

void visit_gained_blocks(WorkerPool& workers, const SliceGain& gain, std::span<std::uint8_t> buffer,
                         const std::function<bool(BlockId, GainedWords)>& visit) {
  workers.budget().require_fit(gain.buffer_bytes(), buffer.size());
  SliceCursor before(workers, gain.earlier, buffer.first(aligned_size(gain.earlier)));
  SliceCursor after(workers, gain.later, buffer.subspan(aligned_size(gain.earlier)));
  std::vector<std::uint64_t> gained(workers.layout().shape().planes() * plane_words);
  const std::size_t blocks = workers.layout().blocks_per_slice();
  for (std::size_t index = after.next_occupied(0); index < blocks; index = after.next_occupied(index + 1)) {
    const auto block = static_cast<BlockId>(index);
    if (before.seek(block) == Occupancy::full()) {
      continue;
    }
    after.seek(block);
    if (subtract(after.bits(), before.bits(), gained) && !visit(block, gained)) {
      return;
    }
  }
}

void visit_gained(WorkerPool& workers, SliceId slice, const RecordInfo& earlier, const RecordInfo& later,
                  const std::function<bool(Address)>& visit) {
  const auto visit_block = [&](BlockId block, GainedWords words) {
    return for_each_gained_bit(words, [&](BitId bit) { return visit({slice, block, bit}); });
  };
  workers.run([&] { visit_gained_blocks(workers, {earlier, later}, workers.cache(), visit_block); });
}

}  // namespace tilecensus
