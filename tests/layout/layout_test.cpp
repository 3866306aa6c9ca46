#include "enumerator/layout/layout.hpp"

#include <gtest/gtest.h>

#include <set>

#include "enumerator/puzzle/component.hpp"
#include "tests/support/hand_packed.hpp"
#include "tests/support/sample_layouts.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

constexpr int samples = 100;

TEST(Layout, AnAddressLeadsBackToItsPosition) {
  std::mt19937 random(1);
  for (const Layout& layout : sample_layouts()) {
    for (int sample = 0; sample < samples; ++sample) {
      const Position position = random_reachable(layout.puzzle(), random);
      ASSERT_EQ(layout.position(layout.address(position)), position);
      for (const auto [slice, symmetry] : layout.images(layout.address(position).slice)) {
        ASSERT_EQ(layout.address(layout.symmetry(symmetry).image(position)).slice, slice);
      }
    }
  }
}

TEST(Layout, APositionLeadsBackToItsAddress) {
  std::mt19937 random(1);
  for (const Layout& layout : sample_layouts()) {
    const std::vector<BitId> bits = set_bits(full_block(layout.shape()));
    for (int sample = 0; sample < samples; ++sample) {
      const Address address{static_cast<SliceId>(random() % layout.slices()),
                            static_cast<BlockId>(random() % layout.blocks_per_slice()),
                            bits[random() % bits.size()]};
      ASSERT_EQ(layout.address(layout.position(address)), address);
    }
  }
}

TEST(Layout, HalvesOnlyBipartiteGraphsAndOnlyWhenAsked) {
  const auto places = [](const Puzzle& puzzle, const LayoutOptions& options) {
    const Layout layout(puzzle, choose_layout(puzzle, options));
    return layout.slices() * layout.states_per_slice();
  };
  EXPECT_EQ(places(Puzzle({4, 4}), {}), factorial(16) / 2);
  EXPECT_EQ(places(Puzzle({4, 4}), {.halve = false}), factorial(16));
  EXPECT_EQ(places(Puzzle({2, 8}, Topology::cylinder), {}), factorial(16) / 2);
  EXPECT_EQ(places(Puzzle({3, 6}), {}), factorial(18) / 2);
  EXPECT_EQ(places(Puzzle({2, 9}, Topology::cylinder), {}), factorial(18));
  EXPECT_EQ(places(Puzzle({2, 7}, Topology::cylinder), {}), factorial(14));
  EXPECT_EQ(places(Puzzle({2, 3}, Topology::mobius), {}), factorial(6) / 2);
}

TEST(Layout, HalvedAddressesAreExactlyTheComponent) {
  const Puzzle puzzle = Puzzle({2, 3}).with_goal(Position({2, 1, 3, 0, 4, 5}));
  const Layout layout(puzzle, choose_layout(puzzle));
  const GoalComponent component(puzzle);
  std::set<Position> seen;
  for (std::uint64_t index = 0; index < factorial(6); ++index) {
    const Position position = layout.position(layout.address(unrank(Rank{index}, 6)));
    EXPECT_TRUE(component.contains(position));
    seen.insert(position);
  }
  EXPECT_EQ(seen.size(), component.size());
}

TEST(Layout, FindsAMirrorWhereBoardAndGoalHaveOne) {
  const auto has_mirror = [](Shape shape, Cell blank) {
    return !choose_layout(Puzzle(shape).with_goal(Position::ordered(shape.cells(), blank)))
                .symmetries.empty();
  };
  EXPECT_TRUE(has_mirror({4, 4}, 15));
  EXPECT_TRUE(has_mirror({4, 4}, 6));
  EXPECT_TRUE(has_mirror({3, 5}, 2));
  EXPECT_TRUE(has_mirror({3, 5}, 5));
  EXPECT_TRUE(has_mirror({2, 7}, 3));
  EXPECT_FALSE(has_mirror({4, 4}, 1));
  EXPECT_FALSE(has_mirror({3, 5}, 14));
  EXPECT_TRUE(choose_layout(Puzzle({4, 4}), {.symmetry = false}).symmetries.empty());
}

TEST(Layout, HoldsTheLargestGroupThatItCan) {
  const auto symmetries = [](const Puzzle& puzzle, unsigned variant = 0) {
    return Layout(puzzle, choose_layout(puzzle, {.variant = variant})).symmetries();
  };
  const Puzzle torus({4, 4}, Topology::torus);
  EXPECT_EQ(symmetries(torus), 8U);
  EXPECT_EQ(symmetries(Puzzle(torus.graph())), 8U);
  EXPECT_EQ(symmetries(Puzzle({3, 5}, Topology::torus)), 4U);
  EXPECT_EQ(symmetries(Puzzle({3, 5}).with_goal(Position::ordered(15, 7))), 4U);
  for (unsigned variant = 1; variant < 5; ++variant) {
    EXPECT_EQ(symmetries(torus, variant), 8U);
    EXPECT_FALSE(std::ranges::is_permutation(choose_layout(torus, {.variant = variant}).classes[bit_axis],
                                             choose_layout(torus).classes[bit_axis]));
  }
  LayoutSpec no_group = choose_layout(torus);
  no_group.symmetries.pop_back();
  EXPECT_THROW(Layout(torus, no_group), InputError);
}

TEST(Layout, AVariantRanksAnotherWay) {
  for (const Shape shape : {Shape{3, 4}, Shape{2, 7}, Shape{4, 4}}) {
    EXPECT_NE(choose_layout(Puzzle(shape)), choose_layout(Puzzle(shape), {.variant = 1}));
  }
}

TEST(Layout, RefusesAnUnsoundSpec) {
  const Puzzle puzzle({4, 4});
  const auto spoiled = [&](auto spoil) {
    LayoutSpec spec = choose_layout(puzzle);
    spoil(spec);
    return Layout(puzzle, spec);
  };
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.cell_order[0] = 1; }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.classes[0][0] = Tile{16}; }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.fixed_classes = {9}; }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.fixed_classes.clear(); }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.fixed_classes = {bit_axis, 3, 3}; }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.fixed_classes = {3, bit_axis}; }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { spec.fixed_classes = {byte_axis}; }), InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { std::swap(spec.symmetries[0][1], spec.symmetries[0][2]); }),
               InputError);
  EXPECT_THROW(spoiled([](LayoutSpec& spec) { std::swap(spec.classes[0][1], spec.classes[0][2]); }),
               InputError);
  const LayoutSpec halved = choose_layout(Puzzle({3, 3}), {.symmetry = false});
  EXPECT_THROW(Layout(Puzzle({3, 3}, Topology::torus), halved), InputError);
}

}  // namespace
}  // namespace tilecensus
