// Files that a release wrote, which every later one must read. See tests/released/README.md.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/search/ball_reader.hpp"
#include "storage/records/disk_store.hpp"
#include "storage/system/checksum.hpp"
#include "tests/support/published.hpp"
#include "tests/support/record_census.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

std::filesystem::path fixture_path(const std::string& name) {
  return std::filesystem::path(TILECENSUS_SOURCE_DIR) / "tests/released" / name;
}

std::unique_ptr<RecordStore> open_fixture(const std::string& name) {
  DiskStoreOptions options;
  options.folders = {fixture_path(name)};
  options.read_only = true;
  return open_disk_store(options);
}

RecordCensus census_of_payloads(const std::string& name) {
  const auto store = open_fixture(name);
  RecordCensus census;
  for (const RecordInfo& record : store->list()) {
    std::vector<std::uint8_t> payload(record.stored_bytes);
    store->read(record.id, payload);
    census.add(payload);
  }
  return census;
}

using ByBands = std::array<std::size_t, 4>;

TEST(ReleasedSlices, The4x4PayloadsHaveInvertedBlocksWithEveryNumberOfBands) {
  const RecordCensus census = census_of_payloads("slices-4x4");
  EXPECT_EQ(census.chunks, (ByBands{2, 1, 1, 1}));
  EXPECT_EQ(census.inverted_blocks, (ByBands{6, 10, 75, 139}));
  EXPECT_EQ(census.filled_piles, (ByBands{2, 6, 12, 18}));
  EXPECT_EQ(census.full_blocks, 69U);
  EXPECT_EQ(census.long_gaps, 60U);
}

TEST(ReleasedSlices, The2x7PayloadHasTwoChunksAndInvertedBlocksInThreeBands) {
  const RecordCensus census = census_of_payloads("slices-2x7");
  EXPECT_EQ(census.chunks, (ByBands{1, 0, 0, 1}));
  EXPECT_EQ(census.inverted_blocks, (ByBands{0, 0, 0, 51}));
  EXPECT_EQ(census.filled_piles, (ByBands{1, 0, 0, 18}));
}

struct DecodedFolder {
  std::uint64_t states = 0;
  /// Of each block's depth, slice, number and planes.
  std::uint64_t bits_checksum = 0;
  /// Of the Lehmer rank of one position in each block.
  std::uint64_t positions_checksum = 0;
};

void add_word(RunningChecksum& checksum, std::uint64_t word) {
  checksum.add(std::bit_cast<std::array<std::uint8_t, sizeof word>>(word));
}

/// The first set bit from a start that moves with the block, so that all planes and lanes get their turn.
BitId sample_bit(BlockId block, std::span<const PlaneBits> planes) {
  for (std::size_t count = 1009 * index_of(block);; ++count) {
    const std::size_t bit = count % (planes.size() * plane_bits);
    if ((planes[bit / plane_bits].words[bit % plane_bits / 64] >> bit % 64 & 1U) != 0) {
      return static_cast<BitId>(bit);
    }
  }
}

DecodedFolder decode_fixture(const std::string& name, Kernel kernel) {
  const auto store = open_fixture(name);
  const SearchState state = state_from_text(store->state());
  SearchOptions options;
  options.threads = 1;  // The checksums depend on the order.
  options.memory_bytes = 1 << 30;
  options.kernel = kernel;
  const SearchSetup setup(state.puzzle, state.layout, options);
  WorkerPool workers(setup, *store);
  const Layout& layout = setup.layout;

  std::uint64_t states = 0;
  RunningChecksum all_bits;
  RunningChecksum positions;
  const std::size_t depth = state.by_blank.size() - 1;
  visit_blocks(
      workers, stored_ball(*store, layout, depth).records(),
      [&](SliceId slice, BlockId block, const BlockBits& bits) {
        const auto planes = std::span(bits).first(layout.shape().planes());
        for (const std::size_t index : {depth, index_of(slice), index_of(block)}) {
          add_word(all_bits, index);
        }
        all_bits.add({reinterpret_cast<const std::uint8_t*>(planes.data()), planes.size_bytes()});
        const std::uint64_t states_before = states;
        for (const PlaneBits& plane : planes) {
          for (const std::uint64_t word : plane.words) {
            states += std::popcount(word);
          }
        }
        ASSERT_GT(states, states_before);
        add_word(positions, index_of(rank(layout.position({slice, block, sample_bit(block, planes)}))));
      });
  return {states, all_bits.value(), positions.value()};
}

void expect_decoded(const std::string& name, const DecodedFolder& expected) {
  for (const Kernel kernel : supported_kernels()) {
    SCOPED_TRACE(name + ", " + to_string(kernel));
    const DecodedFolder found = decode_fixture(name, kernel);
    EXPECT_EQ(found.states, expected.states);
    EXPECT_EQ(found.bits_checksum, expected.bits_checksum);
    EXPECT_EQ(found.positions_checksum, expected.positions_checksum);
  }
}

TEST(ReleasedSlices, EveryKernelDecodesTheBandedRecords) {
  expect_decoded("slices-4x4", {483'438'251, 0x31aca85e6d911a60, 0xfc20e4e49382e4c8});
  expect_decoded("slices-2x7", {1'383'035, 0xa5677f88deb93648, 0xb4cdb66c7aee54b5});
}

TEST(ReleasedSlices, TheStateTextKeepsItsMeaning) {
  const SearchState state = state_from_text(open_fixture("slices-2x7")->state());
  EXPECT_TRUE(state.puzzle == Puzzle({2, 7}));
  EXPECT_EQ(state.purpose, "run");
  EXPECT_EQ(state.compression, Compression::small);
  EXPECT_EQ(to_string(state.layout),
            "2,9,3,10; 4,11,5,12; 6,13,7; [1,8]; cells 1,8,2,9,3,10,4,11,5,12,6,13,7,14");
  EXPECT_EQ(state.slice_counts[SliceId{74}], 1'383'035U);
  EXPECT_FALSE(state.complete);
  EXPECT_EQ(census_of(state, std::nullopt).histogram, published_histogram("2x7", 41));
}

}  // namespace
}  // namespace tilecensus
