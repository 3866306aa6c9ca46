#pragma once

#include <cstdint>
#include <vector>

#include "enumerator/blocks/vector_kernel.hpp"
#include "enumerator/codec/piles/byte_kernel.hpp"
#include "enumerator/codec/run_codec.hpp"

namespace tilecensus {

/// Stores a run's masks and bytes as they are, or with each pile of like bytes compressed.
class PileCodec final : public RunCodec {
 public:
  PileCodec(RunSize capacity, const VectorKernel& kernel, const ByteKernel& byte_kernel);

  void encode(PackedRun run, Coding coding, RecordWriter& writer) override;
  [[nodiscard]] bool decode(RecordReader& reader, PackedRun run) override;

 private:
  bool decode_bytes(RecordReader& reader, PackedRun run);
  Piles lay_out_piles(const BytesByKind& sizes);

  const VectorKernel& kernel_;
  const ByteKernel& byte_kernel_;
  StreamBuffer<std::uint8_t> word_masks_;
  StreamBuffer<std::uint8_t> byte_masks_;
  std::vector<std::uint8_t> kinds_;
  std::vector<std::uint8_t> piles_;
};

}  // namespace tilecensus
