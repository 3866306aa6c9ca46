#include "enumerator/codec/slice_codec.hpp"

#include <algorithm>
#include <cstring>

#include "enumerator/codec/block_list.hpp"
#include "enumerator/codec/piles/pile_codec.hpp"
#include "enumerator/codec/votes/vote_codec.hpp"

namespace tilecensus {
namespace {

/// The format's limits on a run. Its bytes and their frames fit a second-level cache.
constexpr RunSize largest_run{.blocks = 16384, .masks = 32768, .bytes = 524288};

/// The first number of a voted record. Any other record starts with a count of blocks, which is far lower.
constexpr std::uint32_t voted_tag = 0x80000001;

/// Lays a run out at the start of aligned memory. Slack after the masks is the start of the bytes.
PackedRun run_in(std::uint8_t* memory, RunSize size) {
  auto* blocks = reinterpret_cast<PackedBlock*>(memory);
  auto* masks = reinterpret_cast<std::uint64_t*>(blocks + size.blocks);
  auto* bytes = reinterpret_cast<std::uint8_t*>(masks + size.masks);
  return {{blocks, size.blocks}, {masks, size.masks}, {bytes, size.bytes}};
}

BlockId block_after(PackedRun run) {
  return static_cast<BlockId>(index_of(run.blocks.back().id) + 1);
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

VotingMemory voting_memory(const Layout& layout) {
  return {.shared_bytes = Turns::memory_bytes(layout),
          .thread_bytes = VoteCodec::memory_bytes(layout, run_capacity(layout))};
}

bool is_voted(std::span<const std::uint8_t> record) {
  return record.size() >= sizeof voted_tag && std::memcmp(record.data(), &voted_tag, sizeof voted_tag) == 0;
}

CodecTables::CodecTables(const Layout& of_layout, Kernel wanted)
    : layout(of_layout),
      kernel(make_vector_kernel(wanted, layout.shape())),
      codec_kernels(make_codec_kernels(wanted, layout.shape())),
      turns(layout) {}

SliceCodec::SliceCodec(const CodecTables& tables)
    : tables_(tables),
      capacity_(run_capacity(tables.layout)),
      steps_(most_step_bytes(capacity_.blocks, tables.layout.blocks_per_slice())),
      plane_sets_(most_plane_set_bytes(capacity_.blocks)),
      pile_codec_(std::make_unique<PileCodec>(capacity_, *tables.kernel, *tables.codec_kernels.bytes)) {}

RunCodec& SliceCodec::codec_for(bool voted) {
  if (voted && !vote_codec_) {
    vote_codec_ = std::make_unique<VoteCodec>(tables_.layout, capacity_, tables_.turns, *tables_.kernel,
                                              tables_.codec_kernels);
  }
  return voted ? *vote_codec_ : *pile_codec_;
}

void SliceCodec::begin(SliceOutline slice, Coding coding, std::span<std::uint8_t> room) {
  const bool voted = coding == Coding::voted;
  Draft& draft = draft_.emplace(Draft{codec_for(voted), coding, RecordWriter(room, zstd_), BlockId{}});
  if (voted) {
    draft.writer.number(voted_tag);
  }
  draft.codec.begin_encoding(slice, draft.writer);
}

std::optional<std::size_t> SliceCodec::add(PackedRun run) {
  auto& [codec, coding, writer, next] = draft_.value();
  const BlockList list =
      write_block_list(run.blocks, next, tables_.layout.shape(), {steps_.whole(), plane_sets_.whole()});
  writer.number(run.blocks.size());
  writer.number(run.masks.size());
  writer.number(run.bytes.size());
  writer.stream(list.steps, coding != Coding::packed);
  writer.stream(list.plane_sets, coding != Coding::packed);
  codec.encode(run, coding, writer);
  next = block_after(run);
  return writer.size();
}

std::optional<PackedSlice> SliceCodec::decode(std::span<const std::uint8_t> record,
                                              std::span<std::uint8_t> room) {
  const bool voted = is_voted(record);
  RunCodec& codec = codec_for(voted);
  RecordReader reader(record.subspan(voted ? sizeof voted_tag : 0), zstd_);
  if (!codec.begin_decoding(reader)) {
    return std::nullopt;
  }
  PackedSlice runs;
  while (!reader.at_end()) {
    const RunSize size{.blocks = reader.number(capacity_.blocks),
                       .masks = reader.number(capacity_.masks),
                       .bytes = reader.number(capacity_.bytes)};
    if (!reader.sound() || size.blocks == 0 || size.footprint() > room.size()) {
      return std::nullopt;
    }
    const PackedRun run = run_in(room.data(), size);
    const BlockId next = runs.empty() ? BlockId{} : block_after(runs.back());
    if (!decode_blocks(reader, next, run.blocks) || !codec.decode(reader, run) || !reader.sound()) {
      return std::nullopt;
    }
    room = room.subspan(size.footprint());
    runs.push_back(run);
  }
  return runs;
}

bool SliceCodec::decode_blocks(RecordReader& reader, BlockId next, std::span<PackedBlock> blocks) {
  const BlockList list{.steps = reader.stream(steps_.whole()),
                       .plane_sets = reader.stream(plane_sets_.whole())};
  return reader.sound() && read_block_list(list, next, tables_.layout.shape(), blocks) &&
         index_of(blocks.back().id) < tables_.layout.blocks_per_slice();
}

}  // namespace tilecensus
