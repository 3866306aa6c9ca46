#include "enumerator/codec/slice_codec.hpp"

#include <algorithm>
#include <cstring>

namespace tilecensus {
namespace {

/// The ids and occupancies of a chunk's blocks as two byte streams, which docs/formats.md specifies.
struct BlockList {
  std::span<std::uint8_t> steps;       ///< for each block, its kind and the empty blocks before it
  std::span<std::uint8_t> plane_sets;  ///< for each block that is not full; followed by slack
};

/// The longest that the streams of `blocks` blocks can be, in a slice of `slice_blocks`.
constexpr std::size_t most_step_bytes(std::size_t blocks, std::size_t slice_blocks) {
  return 2 * blocks + slice_blocks / 4096;
}
constexpr std::size_t most_plane_set_bytes(std::size_t blocks) {
  return blocks * sizeof(PlaneSet);
}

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

/// Returns the parts of `space` that it filled. `next` is the lowest id that the first block may have.
BlockList write_block_list(std::span<const PackedBlock> blocks, BlockId next, const BlockShape& shape,
                           BlockList space) {
  const std::size_t set_bytes = plane_set_bytes(shape);
  std::uint8_t* step = space.steps.data();
  std::uint8_t* plane_set = space.plane_sets.data();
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
  return {{space.steps.data(), step}, {space.plane_sets.data(), plane_set}};
}

/// Sets the ids and occupancies. False unless the list has exactly that many blocks, all of them sound.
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

/// The format's limits on a chunk. Its bytes and their frames fit a second-level cache.
constexpr ChunkSize largest_chunk{.blocks = 16384, .masks = 32768, .bytes = 524288};

/// Lays a chunk out at the start of aligned memory. Slack after the masks is the start of the bytes.
Chunk chunk_in(std::uint8_t* memory, ChunkSize size) {
  auto* blocks = reinterpret_cast<PackedBlock*>(memory);
  auto* masks = reinterpret_cast<std::uint64_t*>(blocks + size.blocks);
  auto* bytes = reinterpret_cast<std::uint8_t*>(masks + size.masks);
  return {{blocks, size.blocks}, {masks, size.masks}, {bytes, size.bytes}};
}

BlockId block_after(Chunk chunk) {
  return static_cast<BlockId>(index_of(chunk.blocks.back().id) + 1);
}

}  // namespace

ChunkSize chunk_capacity(const Layout& layout) {
  const std::size_t planes = layout.blocks_per_slice() * layout.shape().planes();
  return {.blocks = std::min(largest_chunk.blocks, layout.blocks_per_slice()),
          .masks = std::min(largest_chunk.masks, planes),
          .bytes = std::min(largest_chunk.bytes, planes * plane_bytes)};
}

std::uint64_t most_slice_bytes(const Layout& layout) {
  const std::size_t planes = layout.blocks_per_slice() * layout.shape().planes();
  const std::uint64_t content =
      ChunkSize{layout.blocks_per_slice(), planes, planes * plane_bytes}.footprint();
  // A record has one more byte for each plane, and both forms have some for each chunk.
  return content + planes + content / 256 + 1024;
}

CodecMemory costly_memory(const Layout& layout) {
  CodecMemory total;
  for (const CodingTraits& traits : all_codings) {
    if (is_costly(traits.coding)) {
      const CodecMemory own = traits.count_memory(layout, chunk_capacity(layout));
      total = {total.shared_bytes + own.shared_bytes, total.thread_bytes + own.thread_bytes};
    }
  }
  return total;
}

Coding tagged_coding(std::span<const std::uint8_t> record) {
  std::uint32_t first_number = 0;
  if (record.size() >= sizeof first_number) {
    std::memcpy(&first_number, record.data(), sizeof first_number);
  }
  for (const CodingTraits& traits : all_codings) {
    if (traits.tag == first_number) {
      return traits.coding;
    }
  }
  return Coding::packed;
}

SliceCodec::SliceCodec(const CodecTables& tables)
    : tables_(tables),
      capacity_(chunk_capacity(tables.layout)),
      steps_(most_step_bytes(capacity_.blocks, tables.layout.blocks_per_slice())),
      plane_sets_(most_plane_set_bytes(capacity_.blocks)) {}

ChunkCodec& SliceCodec::codec_for(Coding coding) {
  MakeCodec* const make_codec = traits_of(coding).make_codec;
  for (const auto& [maker, codec] : codecs_) {
    if (maker == make_codec) {
      return *codec;
    }
  }
  return *codecs_.emplace_back(make_codec, make_codec(tables_, capacity_)).second;
}

void SliceCodec::begin(SliceOutline slice, Coding coding, std::span<std::uint8_t> space) {
  Draft& draft = draft_.emplace(Draft{codec_for(coding), coding, RecordWriter(space, zstd_), BlockId{}});
  if (const std::optional<std::uint32_t> tag = traits_of(coding).tag) {
    draft.writer.number(*tag);
  }
  draft.codec.begin_encoding(slice, draft.writer);
}

std::optional<std::size_t> SliceCodec::add(Chunk chunk) {
  auto& [codec, coding, writer, next] = draft_.value();
  const BlockList list =
      write_block_list(chunk.blocks, next, tables_.layout.shape(), {steps_.whole(), plane_sets_.whole()});
  writer.number(chunk.blocks.size());
  writer.number(chunk.masks.size());
  writer.number(chunk.bytes.size());
  writer.stream(list.steps, coding != Coding::packed);
  writer.stream(list.plane_sets, coding != Coding::packed);
  codec.encode(chunk, coding, writer);
  next = block_after(chunk);
  return writer.size();
}

std::optional<PackedSlice> SliceCodec::decode(std::span<const std::uint8_t> record,
                                              std::span<std::uint8_t> space) {
  const Coding coding = tagged_coding(record);
  ChunkCodec& codec = codec_for(coding);
  RecordReader reader(record.subspan(traits_of(coding).tag ? sizeof(std::uint32_t) : 0), zstd_);
  if (!codec.begin_decoding(reader)) {
    return std::nullopt;
  }
  PackedSlice chunks;
  while (!reader.at_end()) {
    const ChunkSize size{.blocks = reader.number(capacity_.blocks),
                         .masks = reader.number(capacity_.masks),
                         .bytes = reader.number(capacity_.bytes)};
    if (!reader.sound() || size.blocks == 0 || size.footprint() > space.size()) {
      return std::nullopt;
    }
    const Chunk chunk = chunk_in(space.data(), size);
    const BlockId next = chunks.empty() ? BlockId{} : block_after(chunks.back());
    if (!decode_blocks(reader, next, chunk.blocks) || !codec.decode(reader, chunk) || !reader.sound()) {
      return std::nullopt;
    }
    space = space.subspan(size.footprint());
    chunks.push_back(chunk);
  }
  return chunks;
}

bool SliceCodec::decode_blocks(RecordReader& reader, BlockId next, std::span<PackedBlock> blocks) {
  const BlockList list{.steps = reader.stream(steps_.whole()),
                       .plane_sets = reader.stream(plane_sets_.whole())};
  return reader.sound() && read_block_list(list, next, tables_.layout.shape(), blocks) &&
         index_of(blocks.back().id) < tables_.layout.blocks_per_slice();
}

}  // namespace tilecensus
