#include "enumerator/search/slice_codec.hpp"

#include <algorithm>
#include <cstring>

#include "enumerator/blocks/block_list.hpp"

namespace tilecensus {
namespace {

/// The format's limits on a run. Its bytes and their frames fit a second-level cache.
constexpr RunSize largest_run{.blocks = 16384, .masks = 32768, .bytes = 524288};

/// A Huffman table takes as long to build as some kilobytes take to code.
constexpr std::size_t least_compressed_bytes = 512;

/// Each pile has its own Huffman table, which takes time and about a hundred bytes.
std::size_t bands_worth_having(std::size_t bytes) {
  constexpr std::array<std::size_t, max_bands> least_bytes{32 << 10, 256 << 10, 480 << 10};
  return std::ranges::upper_bound(least_bytes, bytes) - least_bytes.begin();
}

/// Space for a stream and its slack.
std::vector<std::uint8_t> stream_scratch(std::size_t size) {
  return std::vector<std::uint8_t>(size + packed_slack);
}

std::span<std::uint8_t> without_slack(std::vector<std::uint8_t>& scratch) {
  return std::span(scratch).first(scratch.size() - packed_slack);
}

/// Lays a run out at the start of aligned memory. Slack after the masks is the start of the bytes.
PackedRun run_in(std::uint8_t* memory, RunSize size) {
  auto* blocks = reinterpret_cast<PackedBlock*>(memory);
  auto* masks = reinterpret_cast<std::uint64_t*>(blocks + size.blocks);
  auto* bytes = reinterpret_cast<std::uint8_t*>(masks + size.masks);
  return {{blocks, size.blocks}, {masks, size.masks}, {bytes, size.bytes}};
}

}  // namespace

RunSize run_capacity(const Layout& layout) {
  const std::size_t planes = layout.blocks_per_slice() * layout.shape().planes();
  return {.blocks = std::min(largest_run.blocks, layout.blocks_per_slice()),
          .masks = std::min(largest_run.masks, planes),
          .bytes = std::min(largest_run.bytes, planes * plane_bytes)};
}

std::uint64_t most_slice_bytes(const Layout& layout) {
  const std::size_t planes = layout.blocks_per_slice() * layout.shape().planes();
  const std::uint64_t content = RunSize{layout.blocks_per_slice(), planes, planes * plane_bytes}.footprint();
  // A record has one more byte for each plane, and both forms have some for each run.
  return content + planes + content / 256 + 1024;
}

/// Once a write has not fitted, it does nothing more.
class SliceCodec::Writer {
 public:
  Writer(std::span<std::uint8_t> room, Zstd& zstd) : room_(room), zstd_(zstd) {}

  void number(std::size_t value) {
    const auto word = static_cast<std::uint32_t>(value);
    append({reinterpret_cast<const std::uint8_t*>(&word), sizeof word});
  }

  void stream(std::span<const std::uint8_t> content, bool compress) {
    number(content.size());
    const std::size_t frame_start = size_ + sizeof(std::uint32_t);
    if (compress && fits_ && content.size() >= least_compressed_bytes && frame_start < room_.size()) {
      const auto frame_size = zstd_.compress(content, room_.subspan(frame_start));
      if (frame_size && *frame_size < content.size()) {
        number(*frame_size);
        size_ += *frame_size;
        return;
      }
    }
    number(content.size());
    append(content);
  }

  [[nodiscard]] std::optional<std::size_t> size() const {
    return fits_ ? std::optional(size_) : std::nullopt;
  }

 private:
  void append(std::span<const std::uint8_t> bytes) {
    fits_ = fits_ && bytes.size() <= room_.size() - size_;
    if (fits_) {
      std::ranges::copy(bytes, room_.data() + size_);
      size_ += bytes.size();
    }
  }

  std::span<std::uint8_t> room_;
  Zstd& zstd_;
  std::size_t size_ = 0;
  bool fits_ = true;
};

/// Once a read has failed, the others give nothing.
class SliceCodec::Reader {
 public:
  Reader(std::span<const std::uint8_t> record, Zstd& zstd) : rest_(record), zstd_(zstd) {}

  std::size_t number(std::size_t most) {
    std::uint32_t word = 0;
    std::ranges::copy(take(sizeof word), reinterpret_cast<std::uint8_t*>(&word));
    sound_ = sound_ && word <= most;
    return sound_ ? word : 0;
  }

  /// Returns the part of `room` that the stream filled.
  std::span<std::uint8_t> stream(std::span<std::uint8_t> room) {
    const std::span<std::uint8_t> content = room.first(number(room.size()));
    const std::span<const std::uint8_t> stored = take(number(content.size()));
    if (stored.size() == content.size()) {
      std::ranges::copy(stored, content.data());
    } else {
      sound_ = sound_ && zstd_.decompress(stored, content);
    }
    return content;
  }

  [[nodiscard]] bool sound() const { return sound_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::uint8_t> take(std::size_t size) {
    sound_ = sound_ && size <= rest_.size();
    const std::span<const std::uint8_t> taken = rest_.first(sound_ ? size : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  std::span<const std::uint8_t> rest_;
  Zstd& zstd_;
  bool sound_ = true;
};

SliceCodec::SliceCodec(const Layout& layout, const VectorKernel& kernel)
    : layout_(layout),
      kernel_(kernel),
      capacity_(run_capacity(layout)),
      steps_(stream_scratch(most_step_bytes(capacity_.blocks, layout.blocks_per_slice()))),
      plane_sets_(stream_scratch(most_plane_set_bytes(capacity_.blocks))),
      word_masks_(stream_scratch(capacity_.masks)),
      byte_masks_(stream_scratch(capacity_.masks * plane_words)),
      kinds_(capacity_.masks),
      piles_(max_bands * capacity_.bytes + Piles().size() * packed_slack) {}

std::optional<std::size_t> SliceCodec::encode(PackedRun run, BlockId next, Coding coding,
                                              std::span<std::uint8_t> room) {
  const BlockList list = write_block_list(run.blocks, next, layout_.shape(), {steps_, plane_sets_});
  const std::size_t byte_masks = kernel_.squeeze(run.masks, word_masks_.data(), byte_masks_.data());
  const bool compress = coding != Coding::packed;
  Writer writer(room, zstd_);
  writer.number(run.blocks.size());
  writer.number(run.masks.size());
  writer.number(run.bytes.size());
  writer.stream(list.steps, compress);
  writer.stream(list.plane_sets, compress);
  writer.stream({word_masks_.data(), run.masks.size()}, compress);
  writer.stream({byte_masks_.data(), byte_masks}, coding == Coding::small);
  encode_bytes(writer, run, coding);
  return writer.size();
}

void SliceCodec::encode_bytes(Writer& writer, PackedRun run, Coding coding) {
  const std::size_t bands = coding == Coding::small ? bands_worth_having(run.bytes.size()) : 0;
  writer.number(bands);
  if (bands == 0) {
    writer.stream(run.bytes, coding == Coding::small);
    return;
  }
  const Piles starts = lay_out_piles(kernel_.sort_planes(run, kinds_.data()));
  const Piles ends = kernel_.deal(run, bands, kinds_.data(), starts);
  for (std::size_t pile = 0; pile < bands * plane_kinds; ++pile) {
    writer.stream({starts[pile], ends[pile]}, true);
  }
}

/// Any one band may take all the bytes of a kind.
Piles SliceCodec::lay_out_piles(const BytesByKind& sizes) {
  Piles piles{};
  std::size_t offset = 0;
  for (std::size_t pile = 0; pile < piles.size(); ++pile) {
    piles[pile] = &piles_[offset];
    offset += sizes[pile % plane_kinds] + packed_slack;
  }
  return piles;
}

std::optional<PackedSlice> SliceCodec::decode(std::span<const std::uint8_t> record,
                                              std::span<std::uint8_t> room) {
  PackedSlice slice;
  Reader reader(record, zstd_);
  std::size_t next = 0;
  while (!reader.at_end()) {
    const RunSize size{.blocks = reader.number(capacity_.blocks),
                       .masks = reader.number(capacity_.masks),
                       .bytes = reader.number(capacity_.bytes)};
    if (!reader.sound() || size.blocks == 0 || size.footprint() > room.size()) {
      return std::nullopt;
    }
    const PackedRun run = run_in(room.data(), size);
    if (!decode_run(reader, static_cast<BlockId>(next), run)) {
      return std::nullopt;
    }
    next = index_of(run.blocks.back().id) + 1;
    if (next > layout_.blocks_per_slice()) {
      return std::nullopt;
    }
    room = room.subspan(size.footprint());
    slice.push_back(run);
  }
  return slice;
}

bool SliceCodec::decode_run(Reader& reader, BlockId next, PackedRun run) {
  const BlockList list{.steps = reader.stream(without_slack(steps_)),
                       .plane_sets = reader.stream(without_slack(plane_sets_))};
  const auto word_masks = reader.stream(without_slack(word_masks_));
  const auto byte_masks = reader.stream(without_slack(byte_masks_));
  if (!reader.sound() || !read_block_list(list, next, layout_.shape(), run.blocks) ||
      word_masks.size() != run.masks.size() || !kernel_.expand(word_masks.data(), byte_masks, run.masks) ||
      kernel_.index(run) != size_of(run)) {
    return false;
  }
  return decode_bytes(reader, run) && reader.sound();
}

bool SliceCodec::decode_bytes(Reader& reader, PackedRun run) {
  const std::size_t bands = reader.number(max_bands);
  if (bands == 0) {
    return reader.stream(run.bytes).size() == run.bytes.size();
  }
  const BytesByKind sizes = kernel_.sort_planes(run, kinds_.data());
  const Piles starts = lay_out_piles(sizes);
  Piles ends = starts;
  for (std::size_t pile = 0; pile < bands * plane_kinds; ++pile) {
    ends[pile] += reader.stream({starts[pile], sizes[pile % plane_kinds]}).size();
  }
  return kernel_.collect(starts, bands, kinds_.data(), run) == ends;
}

}  // namespace tilecensus
