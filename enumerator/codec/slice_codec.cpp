#include "enumerator/codec/slice_codec.hpp"

#include <algorithm>
#include <cstring>

namespace tilecensus {
namespace {

// A chunk's blocks are listed in two streams: a step for each, and the set of planes of each that is not
// full. A step has a kind in its low two bits, and a number of empty blocks before it in the other six.
constexpr unsigned plain_step = 0;
constexpr unsigned inverted_step = 1;
constexpr unsigned full_step = 2;
constexpr unsigned leap_step = 3;  // No block: it passes over 64 * (number + 1) empty ones.
constexpr unsigned kind_bits = 2;
constexpr std::size_t step_range = 64;

/// The format's limits on a chunk. Its bytes and their frames fit a second-level cache.
constexpr ChunkSize largest_chunk{.blocks = 16384, .masks = 32768, .bytes = 524288};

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
    if (is_costly(traits.coding) && first_of_codec(traits.coding) == traits.coding) {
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
      plane_set_bytes_((tables.layout.shape().planes() + 7) / 8),
      steps_(2 * capacity_.blocks + tables.layout.blocks_per_slice() / (step_range * step_range)),
      plane_sets_(capacity_.blocks * sizeof(PlaneSet)) {}

ChunkCodec& SliceCodec::codec_for(Coding coding) {
  std::unique_ptr<ChunkCodec>& codec = codecs_[first_of_codec(coding)];
  if (!codec) {
    codec = traits_of(coding).make_codec(tables_, capacity_);
  }
  return *codec;
}

void SliceCodec::begin(SliceOutline slice, Coding coding, std::span<std::uint8_t> space) {
  Draft& draft = draft_.emplace(Draft{codec_for(coding), coding, RecordWriter(space, zstd_)});
  if (const std::optional<std::uint32_t> tag = traits_of(coding).tag) {
    draft.writer.number(*tag);
  }
  draft.codec.begin_encoding(slice, coding, draft.writer);
}

std::optional<std::size_t> SliceCodec::add(Chunk chunk) {
  Draft& draft = draft_.value();
  draft.writer.number(chunk.blocks.size());
  draft.writer.number(chunk.masks.size());
  draft.writer.number(chunk.bytes.size());
  write_blocks(chunk.blocks, draft);
  draft.codec.encode(chunk, draft.coding, draft.writer);
  return draft.writer.size();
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
    const std::size_t next_block = chunks.empty() ? 0 : index_of(chunks.back().blocks.back().id) + 1;
    if (!read_blocks(reader, next_block, chunk.blocks) || !codec.decode(reader, chunk) || !reader.sound()) {
      return std::nullopt;
    }
    space = space.subspan(size.footprint());
    chunks.push_back(chunk);
  }
  return chunks;
}

void SliceCodec::write_blocks(std::span<const PackedBlock> blocks, Draft& draft) {
  const std::size_t set_bytes = plane_set_bytes_;
  std::uint8_t* step = steps_.data();
  std::uint8_t* plane_set = plane_sets_.data();
  std::size_t expected = draft.next_block;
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
  draft.next_block = expected;
  draft.writer.stream({steps_.data(), step}, draft.coding != Coding::packed);
  draft.writer.stream({plane_sets_.data(), plane_set}, draft.coding != Coding::packed);
}

bool SliceCodec::read_blocks(RecordReader& reader, std::size_t next_block, std::span<PackedBlock> blocks) {
  const std::span<const std::uint8_t> steps = reader.stream(steps_.whole());
  const std::span<const std::uint8_t> plane_sets = reader.stream(plane_sets_.whole());
  const std::size_t set_bytes = plane_set_bytes_;
  const PlaneSet all_planes = tables_.layout.shape().all_planes();
  std::size_t listed = 0;
  std::size_t set_offset = 0;
  for (const unsigned step : steps) {
    const unsigned kind = step & leap_step;
    if (kind == leap_step) {
      next_block += ((step >> kind_bits) + 1) * step_range;
      continue;
    }
    if (listed == blocks.size() || set_offset > plane_sets.size()) {
      return false;
    }
    PlaneSet planes = 0;
    std::memcpy(&planes, plane_sets.data() + set_offset, sizeof planes);
    const auto is_mixed = static_cast<PlaneSet>(kind != full_step);
    set_offset += is_mixed * set_bytes;
    next_block += step >> kind_bits;
    blocks[listed].id = static_cast<BlockId>(next_block++);
    blocks[listed++].occupancy = {planes & (is_mixed * all_planes), kind != plain_step};
  }
  return reader.sound() && listed == blocks.size() && set_offset == plane_sets.size() &&
         index_of(blocks.back().id) < tables_.layout.blocks_per_slice();
}

}  // namespace tilecensus
