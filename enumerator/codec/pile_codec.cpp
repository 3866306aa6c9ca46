#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "enumerator/codec/chunk_codec.hpp"

namespace tilecensus {
namespace {

/// Each pile has its own Huffman table, which takes time and about a hundred bytes.
std::size_t bands_worth_having(std::size_t bytes) {
  constexpr std::array<std::size_t, max_bands> least_bytes{32 << 10, 256 << 10, 480 << 10};
  return std::ranges::upper_bound(least_bytes, bytes) - least_bytes.begin();
}

/// Stores a chunk's masks and bytes as they are, or with each pile of like bytes compressed.
class PileCodec final : public ChunkCodec {
 public:
  PileCodec(const CodecTables& tables, ChunkSize capacity)
      : kernel_(*tables.kernel),
        byte_kernel_(*tables.byte_kernel),
        masks_(byte_kernel_, capacity.masks),
        kinds_(capacity.masks),
        piles_(max_bands * capacity.bytes + Piles().size() * packed_slack) {}

  void encode(Chunk chunk, Coding coding, RecordWriter& writer) override {
    const bool is_small = coding == Coding::small;
    masks_.write(chunk.masks, coding, writer);
    const std::size_t bands = is_small ? bands_worth_having(chunk.bytes.size()) : 0;
    writer.number(bands);
    if (bands == 0) {
      writer.stream(chunk.bytes, is_small);
      return;
    }
    const Piles starts = lay_out_piles(byte_kernel_.sort_planes(chunk, kinds_.data()));
    const Piles ends = byte_kernel_.distribute(chunk, bands, kinds_.data(), starts);
    for (std::size_t pile = 0; pile < bands * plane_kinds; ++pile) {
      writer.stream({starts[pile], ends[pile]}, true);
    }
  }

  bool decode(RecordReader& reader, Chunk chunk) override {
    if (!masks_.read(reader, chunk.masks) || kernel_.index(chunk) != size_of(chunk)) {
      return false;
    }
    const std::size_t bands = reader.number(max_bands);
    if (bands == 0) {
      return reader.stream(chunk.bytes).size() == chunk.bytes.size();
    }
    const BytesByKind sizes = byte_kernel_.sort_planes(chunk, kinds_.data());
    const Piles starts = lay_out_piles(sizes);
    Piles ends = starts;
    for (std::size_t pile = 0; pile < bands * plane_kinds; ++pile) {
      ends[pile] += reader.stream({starts[pile], sizes[pile % plane_kinds]}).size();
    }
    return byte_kernel_.collect(starts, bands, kinds_.data(), chunk) == ends;
  }

 private:
  /// Any one band may take all the bytes of a kind.
  Piles lay_out_piles(const BytesByKind& sizes) {
    Piles piles{};
    std::size_t offset = 0;
    for (std::size_t pile = 0; pile < piles.size(); ++pile) {
      piles[pile] = &piles_[offset];
      offset += sizes[pile % plane_kinds] + packed_slack;
    }
    return piles;
  }

  const VectorKernel& kernel_;
  const ByteKernel& byte_kernel_;
  SparseWords masks_;
  std::vector<std::uint8_t> kinds_;
  std::vector<std::uint8_t> piles_;
};

}  // namespace

std::unique_ptr<ChunkCodec> make_pile_codec(const CodecTables& tables, ChunkSize capacity) {
  return std::make_unique<PileCodec>(tables, capacity);
}

}  // namespace tilecensus
