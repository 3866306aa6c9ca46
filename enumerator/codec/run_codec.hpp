#pragma once

#include "enumerator/blocks/layout.hpp"
#include "enumerator/blocks/packed.hpp"
#include "enumerator/codec/coding.hpp"
#include "enumerator/codec/record_streams.hpp"

namespace tilecensus {

/// What is known of a slice before its runs.
struct SliceOutline {
  SliceId id{};
  /// How dense it is likely to be: the non-zero bytes of a mean plane that has any.
  std::size_t bytes_per_plane = plane_bytes;
};

/// A codec: one way to store the masks and bytes of a slice's runs. SliceCodec stores the runs' sizes and
/// blocks, which are the same for all codecs.
class RunCodec {
 public:
  RunCodec() = default;
  RunCodec(const RunCodec&) = delete;
  RunCodec& operator=(const RunCodec&) = delete;
  virtual ~RunCodec() = default;

  /// Each starts a slice, whose runs then follow in order. What a codec needs for a whole slice goes here.
  virtual void begin_encoding(SliceOutline /*slice*/, RecordWriter& /*writer*/) {}
  [[nodiscard]] virtual bool begin_decoding(RecordReader& /*reader*/) { return true; }

  virtual void encode(PackedRun run, Coding coding, RecordWriter& writer) = 0;

  /// Given a run's sizes and its blocks' ids and occupancies, fills in the rest. False if the record is
  /// malformed.
  [[nodiscard]] virtual bool decode(RecordReader& reader, PackedRun run) = 0;
};

}  // namespace tilecensus
