// The packed form of blocks, from which the kernel reads and to which it writes.
//
// An empty block is left out. A block that is over half full is inverted, so both ends of a search are
// sparse. Of what remains, each non-zero plane has a mask of its non-zero bytes, and only those bytes are
// kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/layout/block.hpp"

namespace tilecensus {

/// Vector code may read this far past the end of packed bytes, and write this far past what it produces.
inline constexpr std::size_t packed_slack = plane_bytes;

/// A block's non-zero planes, and whether it is inverted.
class Occupancy {
 public:
  Occupancy() = default;
  Occupancy(PlaneSet planes, bool inverted) : bits_(planes | (inverted ? inverted_flag : 0)) {}

  static Occupancy full() { return {0, true}; }

  [[nodiscard]] PlaneSet planes() const { return bits_ & ~inverted_flag; }
  [[nodiscard]] bool inverted() const { return (bits_ & inverted_flag) != 0; }
  bool operator==(const Occupancy&) const = default;

 private:
  static constexpr std::uint32_t inverted_flag = 1U << 31;
  std::uint32_t bits_ = 0;
};

struct PackedBlock {
  BlockId id{};
  Occupancy occupancy;
  std::uint32_t first_mask = 0;
  std::uint32_t first_byte = 0;
};

/// Blocks in ascending order, with their masks and bytes in that order too. It owns nothing.
struct Chunk {
  std::span<PackedBlock> blocks;
  std::span<std::uint64_t> masks;  ///< followed by slack
  std::span<std::uint8_t> bytes;   ///< followed by slack
};

/// A slice is packed in chunks of a bounded size, so that each can be encoded while it is still in the cache.
using PackedSlice = std::vector<Chunk>;

/// The sizes of a chunk.
struct ChunkSize {
  std::size_t blocks = 0;
  std::size_t masks = 0;
  std::size_t bytes = 0;

  bool operator==(const ChunkSize&) const = default;

  /// The memory that holds such a chunk, with its slack: a whole number of words.
  [[nodiscard]] std::size_t footprint() const {
    const std::size_t words = masks + (bytes + packed_slack + 7) / 8;
    return blocks * sizeof(PackedBlock) + words * sizeof(std::uint64_t);
  }
};

inline ChunkSize size_of(const Chunk& chunk) {
  return {chunk.blocks.size(), chunk.masks.size(), chunk.bytes.size()};
}

/// Lays a chunk out at the start of aligned memory. Slack after the masks is the start of the bytes.
inline Chunk chunk_in(std::uint8_t* memory, ChunkSize size) {
  auto* blocks = reinterpret_cast<PackedBlock*>(memory);
  auto* masks = reinterpret_cast<std::uint64_t*>(blocks + size.blocks);
  auto* bytes = reinterpret_cast<std::uint8_t*>(masks + size.masks);
  return {{blocks, size.blocks}, {masks, size.masks}, {bytes, size.bytes}};
}

/// Space for one chunk that is being packed.
class ChunkBuffer {
 public:
  explicit ChunkBuffer(ChunkSize capacity) : capacity_(capacity), memory_(capacity.footprint()) {}

  [[nodiscard]] Chunk whole() { return chunk_in(memory_.data(), capacity_); }

 private:
  ChunkSize capacity_;
  std::vector<std::uint8_t> memory_;
};

}  // namespace tilecensus
