// Packed chunks to the bytes of a record and back, as docs/formats.md specifies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "enumerator/codec/chunk_codec.hpp"
#include "enumerator/layout/layout.hpp"
#include "storage/system/zstd.hpp"

namespace tilecensus {

/// The largest chunk of a layout's slices.
ChunkSize chunk_capacity(const Layout& layout);

/// The most memory that one decoded slice can take. Only the record of a costly coding can be larger.
std::uint64_t most_slice_bytes(const Layout& layout);

/// What the costly codings take together.
CodecMemory costly_memory(const Layout& layout);

/// The coding that a record's tag names. All untagged ones are read alike, and count as `packed`.
Coding tagged_coding(std::span<const std::uint8_t> record);

/// Holds scratch space: each thread needs its own.
class SliceCodec {
 public:
  explicit SliceCodec(const CodecTables& tables);

  /// Starts the record of a slice at the start of `space`.
  void begin(SliceOutline slice, Coding coding, std::span<std::uint8_t> space);
  /// Adds the slice's next chunk. Returns the record's length so far; nothing if the space is too small.
  std::optional<std::size_t> add(Chunk chunk);

  /// Decodes a record into `space`, which is aligned and as large as the footprints of its chunks.
  /// Nothing if the record is malformed. No length in it is trusted.
  std::optional<PackedSlice> decode(std::span<const std::uint8_t> record, std::span<std::uint8_t> space);

 private:
  struct Draft {
    ChunkCodec& codec;
    Coding coding;
    RecordWriter writer;
    std::size_t next_block = 0;  ///< the lowest id that can still come
  };

  ChunkCodec& codec_for(Coding coding);
  void write_blocks(std::span<const PackedBlock> blocks, Draft& draft);
  /// Sets the ids and occupancies. False unless the record lists exactly that many blocks, all of them sound.
  bool read_blocks(RecordReader& reader, std::size_t next_block, std::span<PackedBlock> blocks);

  const CodecTables& tables_;
  ChunkSize capacity_;
  std::size_t plane_set_bytes_;
  Zstd zstd_;
  StreamBuffer<std::uint8_t> steps_;
  StreamBuffer<std::uint8_t> plane_sets_;
  ByCoding<std::unique_ptr<ChunkCodec>> codecs_;  ///< by first_of_codec(), made when first needed
  std::optional<Draft> draft_;
};

}  // namespace tilecensus
