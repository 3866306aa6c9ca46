#include "enumerator/codec/block_list.hpp"

#include <algorithm>
#include <cstring>

namespace tilecensus {
namespace {

// A step has a kind in its low two bits, and a number of empty blocks in the other six.
constexpr unsigned plain_step = 0;
constexpr unsigned inverted_step = 1;
constexpr unsigned full_step = 2;
constexpr unsigned leap_step = 3;  // No block: it passes over 64 * (number + 1) empty ones.
constexpr unsigned kind_bits = 2;
constexpr std::size_t step_range = 64;

std::size_t plane_set_bytes(const BlockShape& shape) {
  return (shape.planes() + 7) / 8;
}

}  // namespace

BlockList write_block_list(std::span<const PackedBlock> blocks, BlockId next, const BlockShape& shape,
                           BlockList room) {
  const std::size_t set_bytes = plane_set_bytes(shape);
  std::uint8_t* step = room.steps.data();
  std::uint8_t* plane_set = room.plane_sets.data();
  std::size_t expected = index_of(next);
  for (const PackedBlock block : blocks) {
    std::size_t gap = index_of(block.id) - expected;
    while (gap >= step_range) {
      const std::size_t leaps = std::min(gap / step_range, step_range);
      *step++ = leap_step | (leaps - 1) << kind_bits;
      gap -= leaps * step_range;
    }
    const bool is_full = block.occupancy == Occupancy::full();
    const unsigned mixed_kind = block.occupancy.inverted() ? inverted_step : plain_step;
    *step++ = (is_full ? full_step : mixed_kind) | gap << kind_bits;
    const PlaneSet planes = block.occupancy.planes();
    std::memcpy(plane_set, &planes, sizeof planes);
    plane_set += is_full ? 0 : set_bytes;
    expected = index_of(block.id) + 1;
  }
  return {{room.steps.data(), step}, {room.plane_sets.data(), plane_set}};
}

bool read_block_list(BlockList list, BlockId next, const BlockShape& shape, std::span<PackedBlock> blocks) {
  const std::size_t set_bytes = plane_set_bytes(shape);
  const PlaneSet all_planes = shape.all_planes();
  std::size_t id = index_of(next);
  std::size_t listed = 0;
  std::size_t set_offset = 0;
  for (const unsigned step : list.steps) {
    const unsigned kind = step & leap_step;
    if (kind == leap_step) {
      id += ((step >> kind_bits) + 1) * step_range;
      continue;
    }
    if (listed == blocks.size() || set_offset > list.plane_sets.size()) {
      return false;
    }
    PlaneSet planes = 0;
    std::memcpy(&planes, list.plane_sets.data() + set_offset, sizeof planes);
    const auto is_mixed = static_cast<PlaneSet>(kind != full_step);
    set_offset += is_mixed * set_bytes;
    id += step >> kind_bits;
    blocks[listed].id = static_cast<BlockId>(id++);
    blocks[listed++].occupancy = {planes & (is_mixed * all_planes), kind != plain_step};
  }
  return listed == blocks.size() && set_offset == list.plane_sets.size();
}

}  // namespace tilecensus
