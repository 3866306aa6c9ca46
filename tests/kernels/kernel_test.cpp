#include <gtest/gtest.h>

#include <deque>

#include "enumerator/kernels/instruction_sets.hpp"
#include "tests/support/hand_packed.hpp"
#include "tests/support/sample_layouts.hpp"

namespace tilecensus {
namespace {

/// The inputs of one slice, made so that they meet in a few blocks, and their union by moving each state.
class MergeCase {
 public:
  MergeCase(const Layout& layout, const Routes& routes, SliceId output, std::mt19937& random)
      : layout_(layout), block_sources_(layout.blocks_per_slice(), layout.puzzle().cells()) {
    const Cell blank = layout.blank_cell(output);
    const auto meeting_block = static_cast<BlockId>(random() % layout.blocks_per_slice());
    const Position in_meeting_block = layout.position({output, meeting_block, BitId{}});
    for (const Move& move : layout.puzzle().moves(blank)) {
      const Route route = routes.into(output, move);
      const Position start = after(in_meeting_block, move);
      const SliceId start_slice = layout.address(start).slice;
      const std::vector<SliceImage> images = layout.images(route.source());
      const LayoutSymmetry& from_stored =
          layout.symmetry(std::ranges::find(images, start_slice, &SliceImage::slice)->symmetry);
      const LayoutSymmetry& to_stored = layout.symmetry(layout.stored(layout.key(start_slice)).symmetry);
      imaged_inputs += start_slice != route.source() ? 1 : 0;

      constexpr std::array<double, 8> densities{0.0002, 0.002, 0.002, 0.02, 0.3, 0.7, 0.9995, 1};
      PlainBlocks input;
      input[layout.address(to_stored.image(start)).block] =
          random_block(layout.shape(), densities[random() % densities.size()], random);
      input.try_emplace(static_cast<BlockId>(random() % layout.blocks_per_slice()),
                        random_block(layout.shape(), 0.01, random));
      block_sources_.add({inputs_.emplace_back(layout.shape(), input).chunk()}, route);

      Move back(move.rbegin() + 1, move.rend());
      back.push_back(blank);
      move_each_state(input, route.source(), from_stored, back, output);
    }
  }

  void check(Kernel kind) {
    const auto kernel = make_kernels(kind, layout_.shape()).kernel;
    ChunkBuffer space({64, 64 * max_block_planes, 64 * max_block_planes * plane_bytes});
    const auto [chunk, states] = kernel->merge(block_sources_, block_sources_.reached(), space.whole());
    HandPacked packed(layout_.shape(), expected_);
    ASSERT_TRUE(same_packing(chunk, packed.chunk()));
    std::uint64_t expected_states = 0;
    for (const PackedBlock& block : chunk.blocks) {
      BlockBits bits{};
      kernel->unpack(chunk, block, bits);
      EXPECT_TRUE(bits == expected_.at(block.id));
      expected_states += set_bits(bits).size();
    }
    EXPECT_EQ(states, expected_states);
    EXPECT_EQ(kernel->count(chunk), expected_states);
  }

  std::size_t imaged_inputs = 0;

 private:
  void move_each_state(const PlainBlocks& input, SliceId source, const LayoutSymmetry& symmetry,
                       const Move& move, SliceId output) {
    for (const auto& [block, bits] : input) {
      for (const BitId bit : set_bits(bits)) {
        const Position stored = layout_.position({source, block, bit});
        const Address target = layout_.address(after(symmetry.image(stored), move));
        ASSERT_EQ(target.slice, output);
        const std::size_t index = index_of(target.bit);
        expected_[target.block][index / plane_bits].words[index % plane_bits / 64] |= std::uint64_t{1}
                                                                                      << index % 64;
      }
    }
  }

  const Layout& layout_;
  BlockSources block_sources_;
  std::deque<HandPacked> inputs_;
  PlainBlocks expected_;
};

/// Each kernel is a test of its own, so that one which this CPU cannot run shows as skipped.
class EachKernel : public testing::TestWithParam<KernelTraits> {
 protected:
  void SetUp() override {
    if (!GetParam().runs_here) {
      GTEST_SKIP() << "no test of any module runs this kernel, since the CPU lacks " << GetParam().needs;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Kernel, EachKernel, testing::ValuesIn(all_kernels()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(EachKernel, MovingBlocksEqualsMovingEachState) {
  std::mt19937 random(1);
  for (const Layout& layout : sample_layouts()) {
    SCOPED_TRACE(to_string(layout.puzzle()) + " in " + to_string(layout.spec()));
    const Routes routes(layout);
    std::size_t imaged_inputs = 0;
    for (int round = 0; round < 6; ++round) {
      const auto output = static_cast<SliceId>(random() % layout.slices());
      MergeCase merge(layout, routes, output, random);
      imaged_inputs += merge.imaged_inputs;
      merge.check(GetParam().kernel);
    }
    EXPECT_EQ(imaged_inputs > 0, !layout.spec().symmetries.empty());
  }
}

TEST_P(EachKernel, MergeStopsBeforeItsSpaceIsFull) {
  const Layout& layout = sample_layouts().back();
  std::mt19937 random(2);
  HandPacked input(layout.shape());
  for (std::uint32_t block = 0; block < 5; ++block) {
    input.add(BlockId{block}, random_block(layout.shape(), 0.4, random));
  }
  BlockSources block_sources(layout.blocks_per_slice(), 1);
  const Routes routes(layout);
  block_sources.add({input.chunk()}, routes.into(SliceId{}, {}));
  ChunkBuffer space({100, 1000, 2 * max_block_planes * plane_bytes});
  const Merged merged = make_kernels(GetParam().kernel, layout.shape())
                            .kernel->merge(block_sources, block_sources.reached(), space.whole());
  EXPECT_EQ(merged.chunk.blocks.size(), 2U);
}

}  // namespace
}  // namespace tilecensus
