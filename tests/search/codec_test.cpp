#include <gtest/gtest.h>

#include "enumerator/codec/slice_codec.hpp"
#include "enumerator/search/layer_step.hpp"
#include "storage/memory_region.hpp"
#include "tests/support/hand_packed.hpp"

namespace tilecensus {
namespace {

class Codec : public testing::Test {
 protected:
  /// Blocks of many densities, with gaps of many lengths. `mixed` of them have bytes.
  HandPacked random_run(std::size_t mixed) {
    std::vector<BlockBits> stock;
    for (const double density : {0.0003, 0.01, 0.1, 0.4, 0.6, 0.95, 0.9997}) {
      stock.push_back(random_block(layout.shape(), density, random));
    }
    HandPacked packed(layout.shape());
    std::uint32_t block = random() % 9000;
    for (std::size_t added = 0; added < mixed; ++added) {
      packed.add(BlockId{block}, stock[random() % stock.size()]);
      packed.add_full(BlockId{block + 1});
      block += 2 + (random() % 8 == 0 ? random() % 200 : 0);
    }
    return packed;
  }

  [[nodiscard]] std::vector<std::uint8_t> encoded(PackedRun run, Kernel kind, Coding coding) const {
    const auto kernel = make_vector_kernel(kind, layout.shape());
    std::vector<std::uint8_t> record(2 * size_of(run).footprint() + 1000);
    record.resize(SliceCodec(layout, *kernel).encode(run, BlockId{}, coding, record).value());
    return record;
  }

  std::mt19937 random{1};
  Layout layout{Puzzle({4, 4}), choose_layout(Puzzle({4, 4}))};
  MemoryRegion room{1 << 20};
};

TEST_F(Codec, EveryKernelWritesTheSameRecordAndReadsItBack) {
  // These sizes call for no piles, and for one, two and three bands of them.
  for (const std::size_t mixed : {1, 7, 100, 400, 640}) {
    HandPacked packed = random_run(mixed);
    const PackedRun run = packed.run();
    ASSERT_LE(run.bytes.size(), run_capacity(layout).bytes);
    for (const Coding coding : {Coding::packed, Coding::fast, Coding::small}) {
      const std::vector<std::uint8_t> record = encoded(run, Kernel::portable, coding);
      for (const Kernel kind : supported_kernels()) {
        EXPECT_TRUE(encoded(run, kind, coding) == record);
        const auto kernel = make_vector_kernel(kind, layout.shape());
        const auto slice =
            SliceCodec(layout, *kernel).decode(record, room.bytes().first(size_of(run).footprint()));
        ASSERT_TRUE(slice && slice->size() == 1);
        EXPECT_TRUE(same_packing(slice->front(), run)) << mixed << " blocks";
      }
    }
  }
}

TEST_F(Codec, MoreEffortMakesSmallerRecords) {
  HandPacked packed = random_run(500);
  const PackedRun run = packed.run();
  EXPECT_LT(encoded(run, Kernel::automatic, Coding::fast).size(),
            encoded(run, Kernel::automatic, Coding::packed).size());
  EXPECT_LT(encoded(run, Kernel::automatic, Coding::small).size(),
            encoded(run, Kernel::automatic, Coding::fast).size());
}

TEST_F(Codec, RefusesTooLittleRoomAndEveryTruncation) {
  HandPacked packed = random_run(3);
  const PackedRun run = packed.run();
  const auto kernel = make_vector_kernel(Kernel::automatic, layout.shape());
  SliceCodec codec(layout, *kernel);
  const std::vector<std::uint8_t> record = encoded(run, Kernel::automatic, Coding::small);
  EXPECT_FALSE(codec.decode(record, room.bytes().first(size_of(run).footprint() - 1)));
  for (std::size_t length = 1; length < record.size(); ++length) {
    std::vector<std::uint8_t> shorter(record.data(), record.data() + length);
    EXPECT_FALSE(codec.decode(shorter, room.bytes())) << length;
    EXPECT_FALSE(codec.encode(run, BlockId{}, Coding::small, shorter)) << length;
  }
}

TEST_F(Codec, RefusesABlockPastTheSlice) {
  HandPacked packed(layout.shape());
  packed.add_full(static_cast<BlockId>(layout.blocks_per_slice()));
  const auto kernel = make_vector_kernel(Kernel::automatic, layout.shape());
  EXPECT_FALSE(SliceCodec(layout, *kernel)
                   .decode(encoded(packed.run(), Kernel::automatic, Coding::packed), room.bytes()));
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
