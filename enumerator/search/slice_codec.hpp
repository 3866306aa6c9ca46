// The one codec: packed runs to the bytes of a record and back, as docs/slice-format.md specifies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/blocks/layout.hpp"
#include "enumerator/blocks/vector_kernel.hpp"
#include "enumerator/codec/coding.hpp"
#include "storage/compression.hpp"

namespace tilecensus {

/// The largest run of a layout's slices.
RunSize run_capacity(const Layout& layout);

/// The most memory that one decoded slice can take. A record is no larger.
std::uint64_t most_slice_bytes(const Layout& layout);

/// Holds scratch space: each thread needs its own.
class SliceCodec {
 public:
  SliceCodec(const Layout& layout, const VectorKernel& kernel);

  /// Writes a run at the start of `room`, and returns its length; nothing if the room is too small.
  /// `next` is the id after the last block of the slice's previous run.
  std::optional<std::size_t> encode(PackedRun run, BlockId next, Coding coding, std::span<std::uint8_t> room);

  /// Decodes a record into `room`, which is aligned and as large as the footprints of its runs.
  /// Nothing if the record is malformed. No length in it is trusted.
  std::optional<PackedSlice> decode(std::span<const std::uint8_t> record, std::span<std::uint8_t> room);

 private:
  class Writer;
  class Reader;

  void encode_bytes(Writer& writer, PackedRun run, Coding coding);
  bool decode_run(Reader& reader, BlockId next, PackedRun run);
  bool decode_bytes(Reader& reader, PackedRun run);
  Piles lay_out_piles(const BytesByKind& sizes);

  const Layout& layout_;
  const VectorKernel& kernel_;
  RunSize capacity_;
  Zstd zstd_;
  std::vector<std::uint8_t> steps_;
  std::vector<std::uint8_t> plane_sets_;
  std::vector<std::uint8_t> word_masks_;
  std::vector<std::uint8_t> byte_masks_;
  std::vector<std::uint8_t> kinds_;
  std::vector<std::uint8_t> piles_;
};

}  // namespace tilecensus
