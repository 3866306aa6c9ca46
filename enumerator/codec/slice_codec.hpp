// Packed runs to the bytes of a record and back, as docs/slice-format.md specifies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "enumerator/blocks/layout.hpp"
#include "enumerator/blocks/vector_kernel.hpp"
#include "enumerator/codec/codec_kernels.hpp"
#include "enumerator/codec/run_codec.hpp"
#include "enumerator/codec/votes/turns.hpp"
#include "storage/compression.hpp"

namespace tilecensus {

/// The largest run of a layout's slices.
RunSize run_capacity(const Layout& layout);

/// The most memory that one decoded slice can take. A record that is not voted is no larger.
std::uint64_t most_slice_bytes(const Layout& layout);

/// The memory that Coding::voted adds, once it is used.
struct VotingMemory {
  std::uint64_t shared_bytes = 0;
  std::uint64_t thread_bytes = 0;
};
VotingMemory voting_memory(const Layout& layout);

[[nodiscard]] bool is_voted(std::span<const std::uint8_t> record);

/// The kernels and tables that the codecs of all threads share. The layout must outlive them.
struct CodecTables {
  CodecTables(const Layout& of_layout, Kernel wanted);

  const Layout& layout;
  std::unique_ptr<const VectorKernel> kernel;
  CodecKernels codec_kernels;
  Turns turns;
};

/// Holds scratch space: each thread needs its own.
class SliceCodec {
 public:
  explicit SliceCodec(const CodecTables& tables);

  /// Starts the record of a slice at the start of `room`.
  void begin(SliceOutline slice, Coding coding, std::span<std::uint8_t> room);
  /// Adds the slice's next run. Returns the record's length so far; nothing if the room is too small.
  std::optional<std::size_t> add(PackedRun run);

  /// Decodes a record into `room`, which is aligned and as large as the footprints of its runs.
  /// Nothing if the record is malformed. No length in it is trusted.
  std::optional<PackedSlice> decode(std::span<const std::uint8_t> record, std::span<std::uint8_t> room);

 private:
  RunCodec& codec_for(bool voted);
  bool decode_blocks(RecordReader& reader, BlockId next, std::span<PackedBlock> blocks);

  const CodecTables& tables_;
  RunSize capacity_;
  Zstd zstd_;
  StreamBuffer<std::uint8_t> steps_;
  StreamBuffer<std::uint8_t> plane_sets_;
  std::unique_ptr<RunCodec> pile_codec_;
  std::unique_ptr<RunCodec> vote_codec_;  ///< made when it is first needed

  struct Draft {
    RunCodec& codec;
    Coding coding;
    RecordWriter writer;
    BlockId next;  ///< the id after the last block so far
  };
  std::optional<Draft> draft_;
};

}  // namespace tilecensus
