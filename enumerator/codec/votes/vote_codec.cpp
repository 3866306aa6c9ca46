#include "enumerator/codec/votes/vote_codec.hpp"

#include <algorithm>

namespace tilecensus {
namespace {

/// Cuts are learned from one block in so many. The stride is a prime, so that it meets blocks of every kind.
/// A slice's first run has no earlier sample to build on.
constexpr std::size_t sampling_stride = 61;
constexpr std::size_t first_sampling_stride = 23;

/// The most bytes of one grade's misses.
std::size_t miss_capacity(RunSize capacity) {
  return capacity.masks * plane_bytes;
}

template <class Element>
std::span<std::uint8_t> bytes_of(std::span<Element> elements) {
  return {reinterpret_cast<std::uint8_t*>(elements.data()), elements.size_bytes()};
}

bool is_mixed(const PackedBlock& block) {
  return block.occupancy != Occupancy::full();
}

}  // namespace

VoteCodec::VoteCodec(const Layout& layout, RunSize capacity, const Turns& turns, const VectorKernel& kernel,
                     const CodecKernels& codec_kernels)
    : kernel_(kernel),
      byte_kernel_(*codec_kernels.bytes),
      vote_kernel_(*codec_kernels.votes),
      slice_(layout, turns),
      sure_masks_(capacity.masks),
      sure_bytes_(miss_capacity(capacity)),
      likely_(miss_capacity(capacity) / sizeof(std::uint64_t)),
      perhaps_(miss_capacity(capacity)),
      sparse_masks_(miss_capacity(capacity) / sizeof(std::uint64_t)),
      sparse_bytes_(miss_capacity(capacity)) {}

std::uint64_t VoteCodec::memory_bytes(const Layout& layout, RunSize capacity) {
  return sizeof(VoteCodec) + UnpackedSlice::memory_bytes(layout) + 5 * miss_capacity(capacity);
}

void VoteCodec::begin(SliceId slice) {
  slice_.begin(slice);
  runs_learned_ = 0;
}

void VoteCodec::encode(PackedRun run, Coding /*coding*/, RecordWriter& writer) {
  unpack(run);
  CutTable cuts = learn_cuts(run);
  std::uint8_t* const likely = bytes_of(likely_.whole()).data();
  Misses<BitWriter> misses{sure_masks_.data(), sure_bytes_.data(), BitWriter(likely), BitWriter(perhaps_.data())};
  for (const PackedBlock& block : run.blocks) {
    if (is_mixed(block)) {
      slice_.find_voters(block.id, std::min<const PackedBlock*>(&block + 1, &run.blocks.back())->id, voters_);
      vote_kernel_.encode(block.occupancy, slice_[block.id], voters_, cuts, misses);
    }
  }
  const std::size_t likely_words = (misses.likely.end() - likely + 7) / 8;
  std::fill_n(misses.likely.end(), sizeof(std::uint64_t), 0);

  writer.stream(bytes_of(std::span<Cuts>(cuts)), true);
  write_sparse(sure_masks_.first(run.masks.size()), writer);
  writer.stream({sure_bytes_.data(), misses.sure_bytes}, true);
  writer.number(likely_words);
  write_sparse(likely_.first(likely_words), writer);
  writer.stream({perhaps_.data(), misses.perhaps.end()}, true);
}

void VoteCodec::unpack(PackedRun run) {
  for (const PackedBlock& block : run.blocks) {
    if (is_mixed(block)) {
      kernel_.unpack(run, block, slice_.add(block.id));
    } else {
      slice_.add_full(block.id);
    }
  }
}

CutTable VoteCodec::learn_cuts(PackedRun run) {
  const bool is_first = runs_learned_++ == 0;
  if (is_first) {
    sample_ = {};
  }
  fade(sample_);
  const std::size_t stride = is_first ? first_sampling_stride : sampling_stride;
  for (std::size_t index = stride / 2; index < run.blocks.size(); index += stride) {
    const PackedBlock& block = run.blocks[index];
    slice_.find_voters(block.id, block.id, voters_);
    vote_kernel_.sample(block.occupancy, slice_[block.id], voters_, sample_);
  }
  return best_cuts(sample_);
}

bool VoteCodec::decode(RecordReader& reader, PackedRun run) {
  CutTable cuts{};
  const std::span<std::uint8_t> cut_bytes = bytes_of(std::span<Cuts>(cuts));
  if (reader.stream(cut_bytes).size() != cut_bytes.size() || std::ranges::max(cut_bytes) >= vote_range ||
      !read_sparse(reader, sure_masks_.first(run.masks.size()))) {
    return false;
  }
  const std::size_t most_bytes = run.masks.size() * plane_bytes;
  MissSizes sizes;
  sizes.sure = reader.stream(sure_bytes_.first(most_bytes)).size();
  const std::span<std::uint64_t> likely = likely_.first(reader.number(most_bytes / sizeof(std::uint64_t)));
  sizes.likely = likely.size_bytes();
  if (!read_sparse(reader, likely)) {
    return false;
  }
  sizes.perhaps = reader.stream(perhaps_.first(most_bytes)).size();
  return reader.sound() && decode_blocks(run, cuts, sizes);
}

bool VoteCodec::decode_blocks(PackedRun run, const CutTable& cuts, MissSizes sizes) {
  Misses<BitReader> misses{sure_masks_.data(), sure_bytes_.data(), BitReader(bytes_of(likely_.whole()).data()),
                           BitReader(perhaps_.data())};
  std::size_t masks = 0;
  std::size_t bytes = 0;
  for (PackedBlock& block : run.blocks) {
    block.first_mask = static_cast<std::uint32_t>(masks);
    block.first_byte = static_cast<std::uint32_t>(bytes);
    if (!is_mixed(block)) {
      slice_.add_full(block.id);
      continue;
    }
    // No plane reads more than its own size of any stream, so this bounds them all.
    masks += std::popcount(block.occupancy.planes());
    if (masks > run.masks.size()) {
      return false;
    }
    slice_.find_voters(block.id, std::min<const PackedBlock*>(&block + 1, &run.blocks.back())->id, voters_);
    BlockBits& bits = slice_.add(block.id);
    vote_kernel_.decode(block.occupancy, bits, voters_, cuts, misses);
    bytes += vote_kernel_.pack(block.occupancy, bits, run.masks.data() + block.first_mask, run.bytes.subspan(bytes));
    if (bytes > run.bytes.size()) {
      return false;
    }
  }
  const bool fills_run = masks == run.masks.size() && bytes == run.bytes.size();
  return fills_run && misses.sure_bytes == sure_bytes_.data() + sizes.sure &&
         (misses.likely.bytes_read() + 7) / 8 * 8 == sizes.likely && misses.perhaps.bytes_read() == sizes.perhaps;
}

void VoteCodec::write_sparse(std::span<const std::uint64_t> words, RecordWriter& writer) {
  const std::size_t kept = byte_kernel_.squeeze(words, sparse_masks_.data(), sparse_bytes_.data());
  writer.stream(sparse_masks_.first(words.size()), true);
  writer.stream(sparse_bytes_.first(kept), true);
}

bool VoteCodec::read_sparse(RecordReader& reader, std::span<std::uint64_t> words) {
  const auto masks = reader.stream(sparse_masks_.first(words.size()));
  const auto kept = reader.stream(sparse_bytes_.first(words.size_bytes()));
  return reader.sound() && masks.size() == words.size() && byte_kernel_.expand(masks.data(), kept, words);
}

}  // namespace tilecensus
