#pragma once

#include "enumerator/codec/coding.hpp"
#include "enumerator/codec/record_streams.hpp"
#include "enumerator/codec/votes/turns.hpp"
#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/layout/layout.hpp"

namespace tilecensus {

/// The kernels and tables that the codecs of all threads share. The layout must outlive them.
struct CodecTables : KernelSet {
  CodecTables(const Layout& of_layout, Kernel wanted, bool avoid_pext = cpu_has_slow_pext())
      : KernelSet(make_kernels(wanted, of_layout.shape(), avoid_pext)), layout(of_layout), turns(layout) {}

  const Layout& layout;
  Turns turns;
};

/// What is known of a slice before its chunks.
struct SliceOutline {
  SliceId id{};
  /// How dense it is likely to be: the non-zero bytes of a mean plane that has any.
  std::size_t bytes_per_plane = plane_bytes;
};

/// A codec: one way to store the masks and bytes of a slice's chunks. SliceCodec stores the chunks' sizes and
/// blocks, which are the same for all codecs.
class ChunkCodec {
 public:
  virtual ~ChunkCodec() = default;

  /// Each starts a slice, whose chunks then follow in order. What a codec needs for a whole slice goes here.
  virtual void begin_encoding(SliceOutline /*slice*/, Coding /*coding*/, RecordWriter& /*writer*/) {}
  [[nodiscard]] virtual bool begin_decoding(RecordReader& /*reader*/) { return true; }

  virtual void encode(Chunk chunk, Coding coding, RecordWriter& writer) = 0;

  /// Given a chunk's sizes and its blocks' ids and occupancies, fills in the rest. False if the record is
  /// malformed.
  [[nodiscard]] virtual bool decode(RecordReader& reader, Chunk chunk) = 0;
};

}  // namespace tilecensus
