// The votes as docs/formats.md defines them, worked out on positions with none of the codec's tables.

#include <gtest/gtest.h>

#include "enumerator/codec/votes/cuts.hpp"
#include "enumerator/codec/votes/unpacked_slice.hpp"
#include "enumerator/kernels/instruction_sets.hpp"
#include "tests/support/hand_packed.hpp"

namespace tilecensus {
namespace {

using Cells = std::array<Cell, 3>;

/// A slice in which every block is one of a few random ones.
class RandomSlice {
 public:
  RandomSlice(const Layout& layout, SliceId slice, std::mt19937& random)
      : layout_(layout), slice_(slice), triples_(choose_turns(layout, slice, most_turns)) {
    for (BlockBits& bits : stock_) {
      bits = random_block(layout.shape(), 0.4, random);
    }
  }

  [[nodiscard]] const BlockBits& bits(BlockId block) const { return stock_[index_of(block) % stock_.size()]; }

  [[nodiscard]] const std::vector<Triple>& triples() const { return triples_; }

  [[nodiscard]] bool holds(Address address) const {
    const std::size_t bit = index_of(address.bit);
    return (bits(address.block)[bit / plane_bits].words[bit % plane_bits / 64] >> bit % 64 & 1U) != 0;
  }

  /// Adds one state to a sample.
  void count(BlockId block, BitId bit, VoteSample& sample) const {
    const Address own{slice_, block, bit};
    const Position position = layout_.position(own);
    std::size_t most = 0;
    std::size_t votes = 0;
    const auto turn = [&](Cells cells, std::size_t weight, bool in_block, std::size_t limit = 64) {
      Position turned = position;
      for (int direction = 0; direction < 2 && most < limit; ++direction) {
        turned.exchange(cells[1], cells[2]);
        turned.exchange(cells[0], cells[1]);
        const Address voter = layout_.address(turned);
        if (in_block ? index_of(voter.bit) / plane_bits < index_of(bit) / plane_bits : voter.block < block) {
          most += weight;
          votes += holds(voter) ? weight : 0;
        }
      }
    };
    if (const std::vector<Cell> off = free_cells_off_the_axes(position); off.size() == 3) {
      turn({off[0], off[1], off[2]}, 4, false);
    }
    const std::size_t most_outer = most + 16;
    for (const Triple triple : triples_) {
      turn({free_cell(triple[0]), free_cell(triple[1]), free_cell(triple[2])}, 1, false, most_outer);
    }
    for (std::size_t axis = 0; axis < axis_count; ++axis) {
      const std::vector<Cell> cells = cells_of_class(position, axis);
      for (std::size_t first = 0; first < 4 && cells.size() == 4; ++first) {
        turn({cells[first], cells[(first + 1) % 4], cells[(first + 2) % 4]}, 1, true);
      }
    }
    VoteTally& outcomes = sample[vote_context(false, most)][votes];
    ++(holds(own) ? outcomes.in : outcomes.out);
  }

 private:
  [[nodiscard]] std::vector<Cell> cells_of_class(const Position& position, std::size_t index) const {
    std::vector<Cell> cells;
    for (Cell cell = 0; cell < position.cells(); ++cell) {
      if (std::ranges::count(layout_.spec().classes[index], position[cell]) > 0) {
        cells.push_back(cell);
      }
    }
    return cells;
  }

  [[nodiscard]] std::vector<Cell> free_cells_off_the_axes(const Position& position) const {
    std::vector<Cell> cells;
    for (std::size_t index = axis_count; index < layout_.spec().classes.size(); ++index) {
      if (!layout_.spec().fixes(index)) {
        std::ranges::copy(cells_of_class(position, index), std::back_inserter(cells));
      }
    }
    return cells;
  }

  [[nodiscard]] Cell free_cell(std::size_t index) const {
    std::vector<Place> places;
    for_each_bit(layout_.free_places(layout_.key(slice_)), [&](Place place) { places.push_back(place); });
    return layout_.cell_at(places.at(index));
  }

  const Layout& layout_;
  SliceId slice_;
  std::vector<Triple> triples_;
  std::array<BlockBits, 11> stock_{};
};

bool same_sample(const VoteSample& first, const VoteSample& second) {
  return std::ranges::equal(std::as_bytes(std::span(first)), std::as_bytes(std::span(second)));
}

void expect_votes_of_the_format(const Layout& layout, std::mt19937& random) {
  const auto id = static_cast<SliceId>(random() % layout.slices());
  const RandomSlice model(layout, id, random);
  const Turns turns(layout);
  UnpackedSlice slice(layout, turns);
  slice.begin(model.triples());
  for (std::uint32_t index = 0; index < layout.blocks_per_slice(); ++index) {
    const PackedBlock block{.id = BlockId{index}, .occupancy = {1, false}};
    slice.add({&block, 1});
    slice[block.id] = model.bits(block.id);
  }

  for (int round = 0; round < 6; ++round) {
    const std::size_t plane = random() % layout.shape().planes();
    const PackedBlock block{.id = static_cast<BlockId>(random() % layout.blocks_per_slice()),
                            .occupancy = {PlaneSet{1} << plane, false}};
    VoteSample expected{};
    for (const BitId bit : set_bits(full_block(layout.shape()))) {
      if (index_of(bit) / plane_bits == plane) {
        model.count(block.id, bit, expected);
      }
    }
    for (const Kernel kind : supported_kernels()) {
      VoteSample sample{};
      make_kernels(kind, layout.shape()).vote_kernel->sample(slice.with_voters(block, block), sample);
      EXPECT_TRUE(same_sample(sample, expected)) << "kernel " << index_of(kind) << ", plane " << plane;
    }
  }
}

TEST(Votes, AreThoseOfTheFormat) {
  std::mt19937 random(1);
  const std::vector<std::pair<Shape, LayoutOptions>> samples{
      {{3, 3}, {}}, {{3, 4}, {.halve = false}}, {{3, 4}, {.variant = 1}}, {{2, 7}, {}}, {{3, 5}, {}},
      {{4, 4}, {}}};
  for (const auto& [shape, options] : samples) {
    const Layout layout(Puzzle(shape), choose_layout(Puzzle(shape), options));
    SCOPED_TRACE(to_string(layout.spec()));
    expect_votes_of_the_format(layout, random);
  }
}

TEST(Turns, ThoseBesideTheBlankComeFirstAndTwiceThenTheOtherSquares) {
  const Puzzle puzzle({4, 4});
  const Layout layout(puzzle, choose_layout(puzzle));
  const SliceId goal = layout.address(puzzle.goal()).slice;
  const auto triple_of = [&](Cells cells) {
    Triple triple{};
    std::ranges::transform(cells, triple.begin(), [&](Cell cell) {
      return count_before(layout.free_places(layout.key(goal)), layout.place_of(cell));
    });
    std::ranges::sort(triple);
    return triple;
  };
  const std::vector<Triple> turns = choose_turns(layout, goal, 24);
  ASSERT_EQ(turns.size(), 24);
  EXPECT_EQ(turns[0], triple_of({10, 11, 14}));
  EXPECT_EQ(turns[1], turns[0]);
  EXPECT_EQ(std::ranges::count(turns, triple_of({6, 7, 11})), 1);
  EXPECT_EQ(std::ranges::count(turns, triple_of({3, 12, 14})), 0);
}

TEST(Cuts, FollowTheSample) {
  constexpr std::size_t context = vote_context(false, 11);
  // Two numbers of votes for each verdict, with the odds that suit it.
  constexpr std::array<std::uint32_t, 6> in_per_thousand{1, 80, 350, 650, 920, 999};
  VoteSample sample{};
  for (std::size_t votes = 0; votes <= 11; ++votes) {
    const std::uint32_t in = 100 * in_per_thousand[votes / 2];
    sample[context][votes] = {.in = in, .out = 100'000 - in};
  }
  EXPECT_EQ(best_cuts(sample)[context], (Cuts{2, 4, 6, 8, 10}));

  sample[context].fill({.in = 0, .out = 100'000});
  EXPECT_EQ(best_cuts(sample)[context], (Cuts{12, 12, 12, 12, 12}));
}

TEST(BitStreams, GiveBackPiecesOfEveryLength) {
  std::mt19937_64 random(1);
  std::vector<std::pair<std::uint64_t, std::size_t>> pieces;
  std::vector<std::uint8_t> bytes(sizeof(std::uint64_t) * 2000 + packed_slack, 0xff);
  BitWriter writer(bytes.data());
  std::size_t total = 0;
  const auto lowest = [](std::uint64_t bits, std::size_t count) {
    return count < 64 ? bits & ((std::uint64_t{1} << count) - 1) : bits;
  };
  for (int piece = 0; piece < 2000; ++piece) {
    const std::size_t count = random() % 65;
    pieces.emplace_back(lowest(random(), count), count);
    writer.put(pieces.back().first, count);
    total += count;
  }
  EXPECT_EQ(writer.end(), bytes.data() + (total + 7) / 8);
  BitReader reader(bytes.data());
  for (const auto& [bits, count] : pieces) {
    ASSERT_EQ(lowest(reader.take(count), count), bits);
  }
  EXPECT_EQ(reader.bytes_read(), (total + 7) / 8);
}

}  // namespace
}  // namespace tilecensus
