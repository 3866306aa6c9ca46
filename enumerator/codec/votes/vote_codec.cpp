#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/codec/chunk_codec.hpp"
#include "enumerator/codec/votes/cuts.hpp"
#include "enumerator/codec/votes/unpacked_slice.hpp"

namespace tilecensus {
namespace {

/// Cuts are learned from one block in so many. The stride is a prime, so that it meets blocks of every kind.
/// A slice's first chunk has no earlier sample to build on.
constexpr std::size_t sampling_stride = 61;
constexpr std::size_t first_sampling_stride = 23;

/// A turn costs by the plane and saves by the byte, so a sparse slice gets few. More than 24 are seldom
/// reached, since a block uses only the first that lead from an earlier block. A brief vote stops at 8.
std::size_t turns_worth_having(std::size_t bytes_per_plane, Coding coding) {
  constexpr std::size_t sparse = 12;
  constexpr std::size_t dense = 20;
  constexpr std::size_t fewest = 3;
  const std::size_t most = coding == Coding::brief ? 8 : 24;
  return fewest + (most - fewest) * (std::clamp(bytes_per_plane, sparse, dense) - sparse) / (dense - sparse);
}

/// The most bytes of one grade's misses.
std::size_t miss_capacity(ChunkSize capacity) {
  return capacity.masks * plane_bytes;
}

template <class Element>
std::span<std::uint8_t> bytes_of(std::span<Element> elements) {
  return {reinterpret_cast<std::uint8_t*>(elements.data()), elements.size_bytes()};
}

bool is_mixed(const PackedBlock& block) {
  return block.occupancy != Occupancy::full();
}

/// The block after another in a chunk, or else the chunk's last.
const PackedBlock& block_after(Chunk chunk, std::size_t index) {
  return chunk.blocks[std::min(index + 1, chunk.blocks.size() - 1)];
}

/// Guesses each state from earlier ones that differ from it by a turn, and stores which guesses were wrong.
/// No state votes on another of its own plane, so decoding too takes a plane at a time.
class VoteCodec final : public ChunkCodec {
 public:
  VoteCodec(const CodecTables& tables, ChunkSize capacity)
      : layout_(tables.layout),
        kernel_(*tables.kernel),
        vote_kernel_(*tables.vote_kernel),
        slice_(tables.layout, tables.turns),
        sure_masks_(capacity.masks),
        sure_bytes_(miss_capacity(capacity)),
        likely_(miss_capacity(capacity) / sizeof(std::uint64_t)),
        perhaps_(miss_capacity(capacity)),
        sparse_(*tables.byte_kernel, miss_capacity(capacity) / sizeof(std::uint64_t)) {}

  void begin_encoding(SliceOutline slice, Coding coding, RecordWriter& writer) override {
    std::vector<Triple> triples =
        choose_turns(layout_, slice.id, turns_worth_having(slice.bytes_per_plane, coding));
    writer.stream(bytes_of(std::span(triples)), false);
    slice_.begin(triples);
    sample_ = {};
    chunks_ = 0;
  }

  bool begin_decoding(RecordReader& reader) override {
    std::array<Triple, most_turns> space{};
    const std::size_t bytes = reader.stream(bytes_of(std::span<Triple>(space))).size();
    const std::span<const Triple> triples(space.data(), bytes / sizeof(Triple));
    const auto is_sound = [&](Triple triple) {
      return triple[0] < triple[1] && triple[1] < triple[2] && triple[2] < layout_.patterns().length();
    };
    if (!reader.sound() || bytes != triples.size_bytes() || !std::ranges::all_of(triples, is_sound)) {
      return false;
    }
    slice_.begin(triples);
    chunks_ = 0;
    return true;
  }

  void encode(Chunk chunk, Coding coding, RecordWriter& writer) override {
    slice_.add(chunk.blocks);
    write_cuts(chunk, writer);
    std::uint8_t* const likely = bytes_of(likely_.whole()).data();
    Misses<BitWriter> misses{sure_masks_.data(), sure_bytes_.data(), BitWriter(likely),
                             BitWriter(perhaps_.data())};
    for (std::size_t index = 0; index < chunk.blocks.size(); ++index) {
      if (is_mixed(chunk.blocks[index])) {
        const VotedBlock voted = slice_.with_voters(chunk.blocks[index], block_after(chunk, index));
        kernel_.unpack(chunk, chunk.blocks[index], voted.bits);
        vote_kernel_.encode(voted, cuts_, guesses_, misses);
        if (index % sampling_stride == sampling_stride / 2) {
          vote_kernel_.sample(voted, sample_);
        }
      }
    }
    const std::size_t likely_words = (misses.likely.end() - likely + 7) / 8;
    std::fill_n(misses.likely.end(), sizeof(std::uint64_t), 0);

    sparse_.write(sure_masks_.first(chunk.masks.size()), coding, writer);
    writer.stream({sure_bytes_.data(), misses.sure_bytes}, true);
    writer.number(likely_words);
    sparse_.write(likely_.first(likely_words), coding, writer);
    // These are nearly random, so compressing them is the dearest way to save a byte.
    writer.stream({perhaps_.data(), misses.perhaps.end()}, coding == Coding::voted);
  }

  bool decode(RecordReader& reader, Chunk chunk) override {
    if (!read_cuts(reader) || !sparse_.read(reader, sure_masks_.first(chunk.masks.size()))) {
      return false;
    }
    const std::size_t most_bytes = chunk.masks.size() * plane_bytes;
    MissSizes sizes;
    sizes.sure = reader.stream(sure_bytes_.first(most_bytes)).size();
    const std::span<std::uint64_t> likely = likely_.first(reader.number(most_bytes / sizeof(std::uint64_t)));
    sizes.likely = likely.size_bytes();
    if (!sparse_.read(reader, likely)) {
      return false;
    }
    sizes.perhaps = reader.stream(perhaps_.first(most_bytes)).size();
    return reader.sound() && decode_blocks(chunk, sizes);
  }

 private:
  /// The bytes of each stream of misses.
  struct MissSizes {
    std::size_t sure = 0;
    std::size_t likely = 0;
    std::size_t perhaps = 0;
  };

  /// Later chunks are sampled as they are encoded, but the first needs its cuts beforehand.
  void sample_first(Chunk chunk) {
    for (std::size_t index = 0; index < chunk.blocks.size(); ++index) {
      const PackedBlock& block = chunk.blocks[index];
      if (is_mixed(block)) {
        kernel_.unpack(chunk, block, slice_[block.id]);
      }
      if (index % first_sampling_stride == first_sampling_stride / 2) {
        vote_kernel_.sample(slice_.with_voters(block, block), sample_);
      }
    }
  }

  /// The sample grows through the slice. It gives new cuts to each of the first chunks, then to every fourth.
  void write_cuts(Chunk chunk, RecordWriter& writer) {
    if (++chunks_ == 1) {
      sample_first(chunk);
    }
    constexpr std::size_t interval = 4;
    const bool renews = chunks_ < interval || chunks_ % interval == 0;
    if (renews) {
      cuts_ = best_cuts(sample_);
    }
    writer.stream(bytes_of(std::span<Cuts>(cuts_).first(renews ? cuts_.size() : 0)), true);
  }

  bool read_cuts(RecordReader& reader) {
    const std::span<std::uint8_t> space = bytes_of(std::span<Cuts>(cuts_));
    const std::size_t size = reader.stream(space).size();
    const bool is_first = ++chunks_ == 1;
    return reader.sound() && (size == space.size() || (size == 0 && !is_first)) &&
           std::ranges::max(space) < vote_range;
  }

  bool decode_blocks(Chunk chunk, MissSizes sizes) {
    slice_.add(chunk.blocks);
    Misses<BitReader> misses{sure_masks_.data(), sure_bytes_.data(),
                             BitReader(bytes_of(likely_.whole()).data()), BitReader(perhaps_.data())};
    std::size_t masks = 0;
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < chunk.blocks.size(); ++index) {
      PackedBlock& block = chunk.blocks[index];
      block.first_mask = static_cast<std::uint32_t>(masks);
      block.first_byte = static_cast<std::uint32_t>(bytes);
      if (!is_mixed(block)) {
        continue;
      }
      // No plane reads more than its own size of any stream, so this bounds them all.
      masks += std::popcount(block.occupancy.planes());
      if (masks > chunk.masks.size()) {
        return false;
      }
      const VotedBlock voted = slice_.with_voters(block, block_after(chunk, index));
      vote_kernel_.decode(voted, cuts_, guesses_, misses);
      bytes += vote_kernel_.pack(block.occupancy, voted.bits, chunk.masks.data() + block.first_mask,
                                 chunk.bytes.subspan(bytes));
      if (bytes > chunk.bytes.size()) {
        return false;
      }
    }
    const bool fills_chunk = masks == chunk.masks.size() && bytes == chunk.bytes.size();
    return fills_chunk && misses.sure_bytes == sure_bytes_.data() + sizes.sure &&
           (misses.likely.bytes_read() + 7) / 8 * 8 == sizes.likely &&
           misses.perhaps.bytes_read() == sizes.perhaps;
  }

  const Layout& layout_;
  const VectorKernel& kernel_;
  const VoteKernel& vote_kernel_;
  UnpackedSlice slice_;
  BlockGuesses guesses_{};
  VoteSample sample_{};
  CutTable cuts_{};
  std::size_t chunks_ = 0;  ///< of this slice, so far

  StreamBuffer<std::uint64_t> sure_masks_;
  StreamBuffer<std::uint8_t> sure_bytes_;
  StreamBuffer<std::uint64_t> likely_;
  StreamBuffer<std::uint8_t> perhaps_;
  SparseWords sparse_;
};

}  // namespace

std::unique_ptr<ChunkCodec> make_vote_codec(const CodecTables& tables, ChunkSize capacity) {
  return std::make_unique<VoteCodec>(tables, capacity);
}

CodecMemory count_vote_memory(const Layout& layout, ChunkSize capacity) {
  return {
      .shared_bytes = Turns::memory_bytes(layout),
      .thread_bytes = sizeof(VoteCodec) + UnpackedSlice::memory_bytes(layout) + 5 * miss_capacity(capacity)};
}

}  // namespace tilecensus
