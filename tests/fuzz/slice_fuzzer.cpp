// Fuzzes what lies inside the checksums: a slice's payload, and the checkpoint's search state.

#include <cstdlib>
#include <vector>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/codec/slice_codec.hpp"
#include "tests/support/hand_packed.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// The input is XORed over sound samples, which gets past the first checks without a corpus.
template <class Bytes>
Bytes mutated(Bytes sample, std::span<const std::uint8_t> input) {
  for (; input.size() >= 3; input = input.subspan(3)) {
    sample[(input[0] + 256U * input[1]) % sample.size()] ^= input[2];
  }
  return sample;
}

class SliceFuzzer {
 public:
  SliceFuzzer() {
    std::mt19937 random(1);
    HandPacked packed(layout_.shape());
    for (std::uint32_t block = 0; block < 100; ++block) {
      packed.add(BlockId{70 * block}, random_block(layout_.shape(), block % 10 / 9.0, random));
      if (block == 2 || block == 99) {
        add_sample(packed.chunk(), Coding::small);
        add_sample(packed.chunk(), Coding::voted);
      }
    }
  }

  void fuzz_record(std::size_t sample, std::span<const std::uint8_t> input) {
    const std::span<std::uint8_t> space(reinterpret_cast<std::uint8_t*>(space_.data()), 8 * space_.size());
    for (const Chunk chunk : codec_.decode(mutated(records_[sample], input), space).value_or(PackedSlice())) {
      std::size_t blocks_in_slice = 0;
      for (const PackedBlock& block : chunk.blocks) {
        BlockBits bits{};
        tables_.kernel->unpack(chunk, block, bits);
        blocks_in_slice += index_of(block.id) < layout_.blocks_per_slice() ? 1 : 0;
      }
      static_cast<void>(tables_.kernel->count(chunk));
      if (blocks_in_slice != chunk.blocks.size()) {
        std::abort();
      }
    }
  }

  void fuzz_state(std::span<const std::uint8_t> input) const {
    try {
      const SearchState state = state_from_text(mutated(state_text_, input));
      const Layout layout(state.puzzle, state.layout);
      static_cast<void>(census_of(state, std::nullopt));
    } catch (const Error&) {
      return;  // A typed refusal is the right answer.
    }
  }

 private:
  static constexpr SliceId slice{5};

  void add_sample(Chunk chunk, Coding coding) {
    std::vector<std::uint8_t>& record = records_.emplace_back(1 << 18);
    codec_.begin({slice}, coding, record);
    record.resize(codec_.add(chunk).value());
  }

  Layout layout_{Puzzle({2, 7}), choose_layout(Puzzle({2, 7}))};
  CodecTables tables_{layout_, Kernel::automatic};
  SliceCodec codec_{tables_};
  std::vector<std::vector<std::uint8_t>> records_;
  std::vector<std::uint64_t> space_ = std::vector<std::uint64_t>(1 << 14);
  std::string state_text_ = to_text(SearchState(Puzzle({3, 3}), choose_layout(Puzzle({3, 3}))));
};

}  // namespace
}  // namespace tilecensus

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static tilecensus::SliceFuzzer fuzzer;
  if (size > 0 && data[0] % 5 == 4) {
    fuzzer.fuzz_state({data + 1, size - 1});
  } else if (size > 0) {
    fuzzer.fuzz_record(data[0] % 5, {data + 1, size - 1});
  }
  return 0;
}
