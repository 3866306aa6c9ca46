#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/kernels/packed.hpp"
#include "enumerator/layout/routes.hpp"

namespace tilecensus {

/// A packed block on its way into an output block.
struct Source {
  const std::uint64_t* masks = nullptr;
  const std::uint8_t* bytes = nullptr;
  Occupancy occupancy;
  Reordering reordering;
};

/// For each block of one output slice, the input blocks that land on it. The cost follows the number of
/// input blocks that are not empty, so sparse depths are cheap.
class BlockSources {
 public:
  /// `width` is the most inputs that a slice will have.
  BlockSources(std::size_t blocks, std::size_t width);

  static std::uint64_t memory_bytes(std::size_t blocks, std::size_t width) {
    return blocks * (width * sizeof(Source) + sizeof(std::uint32_t) + 1);
  }

  /// Starts another output slice.
  void clear();
  /// The slice's memory must last until the output is packed.
  void add(const PackedSlice& input, const Route& route);
  /// Ends the adding, and lists the blocks that were reached, in ascending order.
  std::span<const BlockId> reached();

  /// One full input makes a block full, whatever its other sources are.
  [[nodiscard]] bool is_full(BlockId block) const { return (counts_[index_of(block)] & full_flag) != 0; }
  /// None for a full block.
  [[nodiscard]] std::span<const Source> sources(BlockId block) const {
    const std::size_t count = is_full(block) ? 0 : counts_[index_of(block)];
    return {sources_.data() + index_of(block) * width_, count};
  }

 private:
  static constexpr std::uint8_t full_flag = 0x80;

  template <bool IsSparse>
  void add_chunk(Chunk chunk, const Route& route);

  std::size_t width_;
  std::vector<std::uint8_t> counts_;      ///< padded to whole cache lines
  std::vector<std::uint8_t> used_lines_;  ///< by line, whether any count is set; padded likewise
  std::vector<Source> sources_;
  std::vector<BlockId> reached_;
};

}  // namespace tilecensus
