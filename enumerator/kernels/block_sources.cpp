#include "enumerator/kernels/block_sources.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tilecensus {
namespace {

constexpr std::size_t line_bytes = 64;

std::size_t whole_lines(std::size_t bytes) {
  return (bytes + line_bytes - 1) / line_bytes * line_bytes;
}

/// A bit for each byte of a line that is not zero.
std::uint64_t non_zero_bytes(const std::uint8_t* line) {
  constexpr std::uint64_t low_bits = 0x7f7f'7f7f'7f7f'7f7f;
  constexpr std::uint64_t top_bits_to_last_byte = 0x0002'0408'1020'4081;
  std::uint64_t bits = 0;
  for (std::size_t first = 0; first < line_bytes; first += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, line + first, sizeof bytes);
    const std::uint64_t top_bits = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
    bits |= (top_bits * top_bits_to_last_byte >> 56U) << first;
  }
  return bits;
}

/// Calls `visit` with the index of each byte that is not zero, from the lowest.
template <class Visitor>
void for_each_non_zero(std::span<const std::uint8_t> lines, Visitor visit) {
  for (std::size_t first = 0; first < lines.size(); first += line_bytes) {
    for_each_bit(non_zero_bytes(&lines[first]), [&](std::size_t index) { visit(first + index); });
  }
}

}  // namespace

BlockSources::BlockSources(std::size_t blocks, std::size_t width)
    : width_(width),
      counts_(whole_lines(blocks)),
      used_lines_(whole_lines(counts_.size() / line_bytes)),
      sources_(blocks * width),
      reached_(blocks) {}

void BlockSources::clear() {
  for_each_non_zero(used_lines_,
                    [&](std::size_t line) { std::fill_n(&counts_[line * line_bytes], line_bytes, 0); });
  std::ranges::fill(used_lines_, 0);
}

void BlockSources::add(const PackedSlice& input, const Route& route) {
  constexpr std::size_t least_sparse_stride = 4;
  for (const Chunk chunk : input) {
    const std::size_t blocks = chunk.blocks.size();
    const std::size_t range =
        blocks == 0 ? 0 : index_of(chunk.blocks.back().id) - index_of(chunk.blocks.front().id);
    if (range > least_sparse_stride * blocks) {
      add_chunk<true>(chunk, route);
    } else {
      add_chunk<false>(chunk, route);
    }
  }
}

/// The blocks of a sparse chunk lie far apart in every table. So a batch of them is first followed only to
/// prefetch, in a loop whose cache misses overlap.
template <bool IsSparse>
void BlockSources::add_chunk(Chunk chunk, const Route& route) {
  constexpr std::size_t batch = 32;
  // Local copies, because a store to a count could alias any member.
  std::uint8_t* const counts = counts_.data();
  std::uint8_t* const used_lines = used_lines_.data();
  Source* const sources = sources_.data();
  const std::size_t width = width_;
  const auto arrive = [=](PackedBlock block, BlockDestination arrival) {
    const std::size_t target = index_of(arrival.block);
    used_lines[target / line_bytes] = 1;
    if (block.occupancy == Occupancy::full()) {
      counts[target] = full_flag;
    } else if (counts[target] != full_flag) {
      sources[target * width + counts[target]++] = {.masks = chunk.masks.data() + block.first_mask,
                                                    .bytes = chunk.bytes.data() + block.first_byte,
                                                    .occupancy = block.occupancy,
                                                    .reordering = arrival.reordering};
    }
  };
  if constexpr (!IsSparse) {
    for (const PackedBlock block : chunk.blocks) {
      arrive(block, route.follow(block.id));
    }
    return;
  }
  std::array<BlockDestination, batch> arrivals;
  for (std::size_t first = 0; first < chunk.blocks.size(); first += batch) {
    const auto blocks = chunk.blocks.subspan(first, std::min(batch, chunk.blocks.size() - first));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      arrivals[index] = route.follow(blocks[index].id);
      __builtin_prefetch(sources + index_of(arrivals[index].block) * width);
    }
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      arrive(blocks[index], arrivals[index]);
    }
  }
}

std::span<const BlockId> BlockSources::reached() {
  BlockId* next = reached_.data();
  for_each_non_zero(used_lines_, [&](std::size_t line) {
    const std::size_t first = line * line_bytes;
    for_each_bit(non_zero_bytes(&counts_[first]),
                 [&](std::size_t index) { *next++ = static_cast<BlockId>(first + index); });
  });
  return {reached_.data(), next};
}

}  // namespace tilecensus
