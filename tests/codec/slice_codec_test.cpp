#include "enumerator/codec/slice_codec.hpp"

#include <gtest/gtest.h>

#include <typeinfo>
#include <utility>
#include <vector>

#include "enumerator/kernels/byte_kernel.hpp"
#include "storage/system/memory_region.hpp"
#include "tests/support/hand_packed.hpp"
#include "tests/support/sample_layouts.hpp"

namespace tilecensus {
namespace {

using Record = std::vector<std::uint8_t>;

constexpr std::array every_coding{Coding::packed, Coding::fast, Coding::small, Coding::brief, Coding::voted};

/// The record of these chunks, if it fits in so many bytes.
std::optional<Record> encoded(SliceCodec& codec, SliceId slice, const PackedSlice& chunks, Coding coding,
                              std::size_t capacity = 4 << 20) {
  Record record(capacity);
  codec.begin({slice}, coding, record);
  std::optional<std::size_t> length;
  for (const Chunk chunk : chunks) {
    length = codec.add(chunk);
  }
  record.resize(length.value_or(0));
  return length ? std::optional(record) : std::nullopt;
}

class Codec : public testing::Test {
 protected:
  /// Blocks of many densities, with gaps of many lengths, from `first` on. At most `mixed` of them have
  /// bytes.
  HandPacked random_chunk(const Layout& of_layout, std::size_t mixed, std::size_t first, std::size_t end) {
    std::vector<BlockBits> stock;
    for (const double density : {0.0003, 0.01, 0.1, 0.4, 0.6, 0.95, 0.9997}) {
      stock.push_back(random_block(of_layout.shape(), density, random));
    }
    HandPacked packed(of_layout.shape());
    std::size_t block = first;
    for (std::size_t added = 0; added < mixed && block < end; ++added) {
      packed.add(static_cast<BlockId>(block), stock[added == 0 ? 4 : random() % stock.size()]);
      if (block + 1 < end) {
        packed.add_full(static_cast<BlockId>(block + 1));
      }
      block += 2 + (random() % 8 == 0 ? random() % 200 : 0);
    }
    return packed;
  }

  HandPacked random_chunk(std::size_t mixed) {
    return random_chunk(layout, mixed, random() % 9000, layout.blocks_per_slice());
  }

  /// Every kernel must write the same record of the chunks, and read it back into just enough space.
  void expect_round_trips(const Layout& of_layout, SliceId id, const PackedSlice& chunks,
                          Coding coding) const {
    std::size_t footprint = 0;
    for (const Chunk chunk : chunks) {
      footprint += size_of(chunk).footprint();
    }
    std::optional<Record> first;
    std::vector<std::pair<Kernel, bool>> variants;
    for (const Kernel kind : supported_kernels()) {
      variants.emplace_back(kind, /*avoid_pext=*/false);
      if (kind == Kernel::avx2) {
        variants.emplace_back(kind, /*avoid_pext=*/true);
      }
    }
    for (const auto& [kind, avoid_pext] : variants) {
      const CodecTables of_kind(of_layout, kind, avoid_pext);
      SliceCodec own_codec(of_kind);
      const Record record = encoded(own_codec, id, chunks, coding).value();
      EXPECT_TRUE(record == first.value_or(record));
      first = record;
      EXPECT_EQ(tagged_coding(record), is_costly(coding) ? coding : Coding::packed);
      const auto decoded = own_codec.decode(record, space.bytes().first(footprint));
      EXPECT_TRUE(decoded && std::ranges::equal(*decoded, chunks, same_packing))
          << "kernel " << index_of(kind);
    }
  }

  std::mt19937 random{1};
  Layout layout{Puzzle({4, 4}), choose_layout(Puzzle({4, 4}))};
  SliceId slice{17};
  CodecTables tables{layout, Kernel::automatic};
  SliceCodec codec{tables};
  MemoryRegion space{4 << 20};
};

TEST(Pext, IsSlowOnAmdBeforeZen3AndOnHygon) {
  EXPECT_TRUE(has_slow_pext("AuthenticAMD", 0x660f01));   // Excavator
  EXPECT_TRUE(has_slow_pext("AuthenticAMD", 0x800f12));   // Zen
  EXPECT_TRUE(has_slow_pext("AuthenticAMD", 0x830f10));   // Zen 2
  EXPECT_TRUE(has_slow_pext("HygonGenuine", 0x900f01));   // Dhyana
  EXPECT_FALSE(has_slow_pext("AuthenticAMD", 0xa00f11));  // Zen 3
  EXPECT_FALSE(has_slow_pext("GenuineIntel", 0x306c3));   // Haswell
}

TEST_F(Codec, AvoidingPextTakesOtherLoops) {
  if (std::ranges::count(supported_kernels(), Kernel::avx2) == 0) {
    GTEST_SKIP() << "the CPU lacks AVX2";
  }
  const CodecTables with(layout, Kernel::avx2, /*avoid_pext=*/false);
  const CodecTables without(layout, Kernel::avx2, /*avoid_pext=*/true);
  const VoteKernel& usual = *with.vote_kernel;
  const VoteKernel& other = *without.vote_kernel;
  EXPECT_NE(typeid(usual), typeid(other));
}

TEST_F(Codec, EveryKernelWritesTheSameRecordAndReadsItBack) {
  // These sizes call for no piles, and for one, two and three bands of them.
  for (const std::size_t mixed : {1, 7, 100, 400, 640}) {
    HandPacked packed = random_chunk(mixed);
    ASSERT_LE(packed.chunk().bytes.size(), chunk_capacity(layout).bytes);
    for (const Coding coding : {Coding::packed, Coding::fast, Coding::small}) {
      expect_round_trips(layout, slice, {packed.chunk()}, coding);
    }
  }
}

TEST_F(Codec, VotesAcrossTheChunksOfEveryKindOfLayout) {
  std::vector<Layout> layouts = sample_layouts();
  const Puzzle torus({3, 4}, Topology::torus);
  layouts.emplace_back(torus, choose_layout(torus));
  for (const Layout& sample : layouts) {
    SCOPED_TRACE(to_string(sample.spec()));
    // Of five chunks, the last brings no cuts of its own.
    const std::size_t blocks = sample.blocks_per_slice();
    const std::size_t span = std::min<std::size_t>((blocks + 4) / 5, 90);
    std::vector<HandPacked> packed;
    for (std::size_t first = blocks - std::min(blocks, 5 * span); first < blocks; first += span) {
      packed.push_back(random_chunk(sample, 40, first, std::min(first + span, blocks)));
    }
    PackedSlice chunks;
    for (HandPacked& chunk : packed) {
      if (!chunk.chunk().blocks.empty()) {
        chunks.push_back(chunk.chunk());
      }
    }
    if (!chunks.empty()) {
      for (const Coding coding : {Coding::brief, Coding::voted}) {
        expect_round_trips(sample, static_cast<SliceId>(random() % sample.slices()), chunks, coding);
      }
    }
  }
}

TEST_F(Codec, ARecordDoesNotDependOnWhatItsCodecDidBefore) {
  HandPacked first = random_chunk(60);
  HandPacked second = random_chunk(200);
  const Record fresh = encoded(codec, slice, {first.chunk()}, Coding::voted).value();
  const Record other = encoded(codec, SliceId{900}, {second.chunk()}, Coding::voted).value();
  ASSERT_TRUE(codec.decode(other, space.bytes()));
  EXPECT_TRUE(encoded(codec, slice, {first.chunk()}, Coding::voted) == fresh);
}

TEST_F(Codec, ABriefVoteHasItsOwnTagAndEightTurnsButIsReadAsAnyOther) {
  HandPacked packed = random_chunk(60);
  Record record = encoded(codec, slice, {packed.chunk()}, Coding::brief).value();
  EXPECT_EQ(Record(record.begin(), record.begin() + 8), (Record{2, 0, 0, 0x80, 3 * 8, 0, 0, 0}));
  record[0] = 1;
  const PackedSlice decoded = codec.decode(record, space.bytes()).value_or(PackedSlice());
  EXPECT_TRUE(std::ranges::equal(decoded, PackedSlice{packed.chunk()}, same_packing));
}

TEST_F(Codec, MoreEffortMakesSmallerRecords) {
  HandPacked packed = random_chunk(500);
  const auto size = [&](Coding coding) {
    return encoded(codec, slice, {packed.chunk()}, coding).value().size();
  };
  EXPECT_LT(size(Coding::fast), size(Coding::packed));
  EXPECT_LT(size(Coding::small), size(Coding::fast));
}

TEST_F(Codec, RefusesTooLittleSpaceAndEveryTruncation) {
  const Layout small_layout(Puzzle({3, 4}), choose_layout(Puzzle({3, 4})));
  const CodecTables small_tables(small_layout, Kernel::automatic);
  SliceCodec small_codec(small_tables);
  HandPacked packed = random_chunk(small_layout, 2, 0, small_layout.blocks_per_slice());
  const Chunk chunk = packed.chunk();
  for (const Coding coding : {Coding::small, Coding::voted}) {
    const Record record = encoded(small_codec, slice, {chunk}, coding).value();
    EXPECT_FALSE(small_codec.decode(record, space.bytes().first(size_of(chunk).footprint() - 1)));
    for (std::size_t length = 1; length < record.size(); ++length) {
      const Record shorter(record.data(), record.data() + length);
      EXPECT_TRUE(small_codec.decode(shorter, space.bytes()).value_or(PackedSlice()).empty()) << length;
      EXPECT_FALSE(encoded(small_codec, slice, {chunk}, coding, length)) << length;
    }
  }
}

TEST_F(Codec, AChangedRecordIsRefusedOrStaysWithinItsSpace) {
  HandPacked packed = random_chunk(layout, 12, 300, 340);
  const Chunk chunk = packed.chunk();
  for (const Coding coding : every_coding) {
    const Record record = encoded(codec, slice, {chunk}, coding).value();
    std::size_t refused = 0;
    for (int round = 0; round < 300; ++round) {
      Record changed = record;
      changed[random() % (round % 2 == 0 ? 100 : record.size())] ^= 1U << random() % 8;
      std::vector<std::uint64_t> words(size_of(chunk).footprint() / 8);
      const auto decoded =
          codec.decode(changed, {reinterpret_cast<std::uint8_t*>(words.data()), 8 * words.size()});
      refused += decoded ? 0 : 1;
      for (const Chunk read : decoded.value_or(PackedSlice())) {
        EXPECT_EQ(tables.kernel->index(read), size_of(read));
      }
    }
    EXPECT_GT(refused, 30);
  }
}

TEST_F(Codec, RefusesABlockPastTheSlice) {
  HandPacked packed(layout.shape());
  packed.add_full(static_cast<BlockId>(layout.blocks_per_slice()));
  EXPECT_FALSE(codec.decode(encoded(codec, slice, {packed.chunk()}, Coding::packed).value(), space.bytes()));
}

TEST(Bands, AreThoseOfTheFormat) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::uint64_t half_full = random();
    const std::uint64_t mask = half_full | random();
    std::array<std::uint64_t, 5> by_neighbours{};
    for_each_bit(mask, [&](std::size_t byte) {
      const auto is_set = [&](std::size_t distance) { return mask >> (byte ^ distance) & 1U; };
      by_neighbours.at(is_set(1) + is_set(2) + is_set(8) + is_set(16)) |= std::uint64_t{1} << byte;
    });
    const std::uint64_t few = by_neighbours[0] | by_neighbours[1] | by_neighbours[2];
    EXPECT_EQ(split_into_bands<2>(mask), (std::array{few | by_neighbours[3], by_neighbours[4]}));
    EXPECT_EQ(split_into_bands<3>(mask), (std::array{few, by_neighbours[4], by_neighbours[3]}));
  }
}

}  // namespace
}  // namespace tilecensus
