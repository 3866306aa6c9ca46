#include "enumerator/theorem/flood.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/theorem/sample_puzzles.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// Holds the tally of one state at a time against the N1 and N2 formula.
void expect_planes_match_formula(Shape shape, unsigned variant, const std::vector<Rank>& ranks) {
  const Puzzle puzzle(shape);
  const Layout layout(puzzle, choose_layout(puzzle, {.halve = false, .symmetry = false, .variant = variant}));
  const Invariant invariant{"parity", [&](const Position& each) { return working(each, shape).parity; }};
  const InvariantPlanes planes(layout, invariant);
  BlockBits bits{};
  for (const Rank each : ranks) {
    const Position position = unrank(each, shape.cells());
    const auto [slice, block, bit] = layout.address(position);
    std::uint64_t& word = bits[index_of(bit) / plane_bits].words[index_of(bit) / 64 % plane_words];
    word = std::uint64_t{1} << (index_of(bit) % 64);
    const Tally expected = working(position, shape).parity == 0 ? Tally{1, 0} : Tally{0, 1};
    ASSERT_EQ(planes.tally(slice, block, bits), expected) << puzzle.format(position);
    word = 0;
  }
}

TEST(InvariantPlanes, EqualTheFormulaOnEveryStateOfSmallBoards) {
  for (const Shape shape : {Shape{2, 2}, Shape{2, 3}, Shape{3, 2}, Shape{2, 4}}) {
    std::vector<Rank> ranks;
    while (ranks.size() < factorial(shape.cells())) {
      ranks.push_back(Rank{ranks.size()});
    }
    expect_planes_match_formula(shape, 0, ranks);
  }
}

// These have classes of four, and so several planes.
TEST(InvariantPlanes, EqualTheFormulaOnRandomStatesOfLargeBoards) {
  std::mt19937_64 random(3);
  for (const Shape shape : {Shape{3, 3}, Shape{3, 4}, Shape{2, 7}, Shape{3, 5}, Shape{4, 4}}) {
    std::vector<Rank> ranks;
    while (ranks.size() < 2000) {
      ranks.push_back(Rank{random() % factorial(shape.cells())});
    }
    expect_planes_match_formula(shape, shape.cells() == 12 ? 1 : 0, ranks);
  }
}

}  // namespace
}  // namespace tilecensus
