// The loops of VoteKernel, written once over an instruction set. Each stage takes many planes before the next
// begins, since one plane's stages would wait for each other.
#pragma once

#include "enumerator/kernels/bit_pieces.hpp"
#include "enumerator/kernels/isa/isa.hpp"
#include "enumerator/kernels/vote_counter.hpp"

namespace tilecensus {

template <class Isa>
class VoteLoops final : public VoteKernel {
 public:
  explicit VoteLoops(const BlockShape& shape)
      : flips_{PlaneBits{}, shape.used_lanes()}, counter_(shape), all_planes_(shape.all_planes()) {
    for (std::size_t cut = 0; cut < vote_range; ++cut) {
      for (std::size_t digit = 0; digit < vote_digits; ++digit) {
        zero_digits_[cut][digit] = (cut >> digit & 1U) == 0 ? ~std::uint64_t{0} : 0;
      }
    }
  }

  void sample(const VotedBlock& block, VoteSample& sample) const override {
    BlockVotes outer;  // NOLINT(*-member-init): written before it is read
    counter_.count_outer(block, outer);
    for (PlaneSet planes = block.occupancy.planes(); planes != 0; planes &= planes - 1) {
      const std::size_t plane = std::countr_zero(planes);
      const std::size_t context = counter_.context_of(block, plane);
      add_to_sample(counter_.with_inner(outer, block.bits, plane), block.bits[plane], sample[context],
                    context % vote_range);
    }
  }

  void encode(const VotedBlock& block, const CutTable& cuts, BlockGuesses& guesses,
              Misses<BitWriter>& misses) const override {
    BlockVotes outer;  // NOLINT(*-member-init): written before it is read
    counter_.count_outer(block, outer);
    std::size_t planes = 0;
    for (std::size_t level = 0; level < counter_.levels().size(); ++level) {
      planes = guess(block, outer, cuts, level, guesses, planes);
    }
    write_sure_misses(block, guesses, planes, misses);
    write_misses(guesses.bits, guesses.likely, planes, misses.likely);
    write_misses(guesses.bits, guesses.perhaps, planes, misses.perhaps);
  }

  void decode(const VotedBlock& block, const CutTable& cuts, BlockGuesses& guesses,
              Misses<BitReader>& misses) const override {
    const Plane unlisted = flip_for(block.occupancy.inverted());
    for (PlaneSet planes = all_planes_ & ~block.occupancy.planes(); planes != 0; planes &= planes - 1) {
      Isa::store(&block.bits[std::countr_zero(planes)], unlisted);
    }
    BlockVotes outer;  // NOLINT(*-member-init): written before it is read
    counter_.count_outer(block, outer);
    Misses<BitReader> own = misses;  // The block's bits cannot alias a copy.
    for (std::size_t level = 0; level < counter_.levels().size(); ++level) {
      const std::size_t planes = guess(block, outer, cuts, level, guesses, 0);
      read_misses(guesses, planes, own);
      correct(guesses, planes, block.bits);
    }
    misses = own;
  }

  std::size_t pack(Occupancy occupancy, const BlockBits& bits, std::uint64_t* masks,
                   std::span<std::uint8_t> space) const override {
    const Plane flip = flip_for(occupancy.inverted());
    std::size_t size = 0;
    for (PlaneSet planes = occupancy.planes(); planes != 0 && size <= space.size(); planes &= planes - 1) {
      const Plane plane = Isa::load(&bits[std::countr_zero(planes)]) ^ flip;
      const std::uint64_t mask = Isa::squeeze(plane, space.data() + size);
      *masks++ = mask;
      size += std::popcount(mask);
    }
    return size;
  }

 private:
  using Plane = typename Isa::Plane;
  using Votes = typename VoteCounter<Isa>::Votes;
  using BlockVotes = typename VoteCounter<Isa>::BlockVotes;

  /// Corrects the sure guesses, and reads the pieces of the others.
  static void read_misses(BlockGuesses& guesses, std::size_t planes, Misses<BitReader>& misses) {
    for (std::size_t plane = 0; plane < planes; ++plane) {
      const std::uint64_t mask = *misses.sure_masks++;
      Isa::store(&guesses.bits[plane],
                 Isa::load(&guesses.bits[plane]) ^ Isa::expand(mask, misses.sure_bytes));
      misses.sure_bytes += std::popcount(mask);
      BitPieces<Isa>::read(misses.likely, guesses.likely.states[plane], guesses.likely.pieces[plane]);
      BitPieces<Isa>::read(misses.perhaps, guesses.perhaps.states[plane], guesses.perhaps.pieces[plane]);
    }
  }

  /// Flips the guesses that the pieces say are wrong, and puts the planes in their places.
  static void correct(const BlockGuesses& guesses, std::size_t planes, BlockBits& bits) {
    const auto& [guessed, likely, perhaps, numbers] = guesses;
    for (std::size_t plane = 0; plane < planes; ++plane) {
      PlaneBits& target = bits[numbers[plane]];
      if constexpr (ExtractsFromPlanes<Isa>) {
        const Plane wrong =
            Isa::deposit(Isa::load(&likely.pieces[plane]), Isa::load(&likely.states[plane])) ^
            Isa::deposit(Isa::load(&perhaps.pieces[plane]), Isa::load(&perhaps.states[plane]));
        Isa::store(&target, Isa::load(&guessed[plane]) ^ wrong);
      } else {
#pragma GCC unroll 8
        for (std::size_t word = 0; word < plane_words; ++word) {
          target.words[word] =
              guessed[plane].words[word] ^
              Isa::deposit(likely.pieces[plane].words[word], likely.states[plane].words[word]) ^
              Isa::deposit(perhaps.pieces[plane].words[word], perhaps.states[plane].words[word]);
          asm("" : "+m"(target.words[word]));  // Otherwise the compiler builds a vector, which is slower.
        }
      }
    }
  }

  /// Also replaces each guess by its miss, which is set if it was wrong.
  static void write_sure_misses(const VotedBlock& block, BlockGuesses& guesses, std::size_t planes,
                                Misses<BitWriter>& misses) {
    std::uint64_t* const masks = std::exchange(misses.sure_masks, misses.sure_masks + planes);
    std::uint8_t* bytes = misses.sure_bytes;
    for (std::size_t plane = 0; plane < planes; ++plane) {
      const Plane wrong = Isa::load(&guesses.bits[plane]) ^ Isa::load(&block.bits[guesses.numbers[plane]]);
      Isa::store(&guesses.bits[plane], wrong);
      const Plane unsure =
          Isa::load(&guesses.likely.states[plane]) | Isa::load(&guesses.perhaps.states[plane]);
      const std::uint64_t mask = Isa::squeeze(wrong & ~unsure, bytes);
      masks[plane] = mask;
      bytes += std::popcount(mask);
    }
    misses.sure_bytes = bytes;
  }

  static void write_misses(const BlockBits& wrong, Grade& grade, std::size_t planes, BitWriter& writer) {
    for (std::size_t plane = 0; plane < planes; ++plane) {
      if constexpr (ExtractsFromPlanes<Isa>) {
        Isa::store(&grade.pieces[plane],
                   Isa::extract(Isa::load(&wrong[plane]), Isa::load(&grade.states[plane])));
      } else {
#pragma GCC unroll 8
        for (std::size_t word = 0; word < plane_words; ++word) {
          std::uint64_t& piece = grade.pieces[plane].words[word];
          piece = Isa::extract(wrong[plane].words[word], grade.states[plane].words[word]);
          asm("" : "+m"(piece));  // Otherwise the compiler builds a vector of them, which is slower.
        }
      }
    }
    BitPieces<Isa>::write(writer, grade.pieces, grade.states, planes);
  }

  static std::uint32_t count_bits(Plane plane) {
    typename Isa::Tally tally;
    tally.add(plane);
    return static_cast<std::uint32_t>(tally.total());
  }

  [[nodiscard]] Plane flip_for(bool inverted) const {
    return Isa::load(&flips_[inverted ? 1 : 0]);
  }

  /// From the lowest digit up, the votes must match each one of the cut, or outdo a zero of it.
  [[nodiscard, gnu::always_inline]] Plane at_least(const Votes& votes, std::size_t cut) const {
    Plane reached = flip_for(true);
#pragma GCC unroll 6
    for (std::size_t digit = 0; digit < vote_digits; ++digit) {
      reached = Isa::majority(reached, votes.digits[digit], Isa::repeated(zero_digits_[cut][digit]));
    }
    return reached;
  }

  void add_to_sample(const Votes& votes, const PlaneBits& bits, std::span<VoteTally> by_votes,
                     std::size_t most_votes) const {
    const Plane truth = Isa::load(&bits);
    Plane rest = flip_for(true);
    for (std::size_t count = 0; count <= most_votes; ++count) {
      const Plane above = at_least(votes, count + 1);
      const Plane exactly = rest & ~above;
      by_votes[count].in += count_bits(exactly & truth);
      by_votes[count].out += count_bits(exactly & ~truth);
      rest = above;
    }
  }

  /// Each level prefetches a part of what the next block needs. Otherwise that would mostly wait for memory.
  [[gnu::always_inline]] static void prefetch_part(std::span<const BlockBits* const> blocks,
                                                   std::size_t level) {
    constexpr std::size_t planes_per_level = 4;
    const std::size_t first = std::min(level * planes_per_level, max_block_planes - planes_per_level);
    for (const BlockBits* bits : blocks) {
#pragma GCC unroll 4
      for (std::size_t step = 0; step < planes_per_level; ++step) {
        __builtin_prefetch(bits->data() + first + step);
      }
    }
  }

  /// Guesses the listed planes of one level, into the places from `next` on. Returns the place after them.
  [[gnu::always_inline]] std::size_t guess(const VotedBlock& block, const BlockVotes& outer,
                                           const CutTable& table, std::size_t level, BlockGuesses& guesses,
                                           std::size_t next) const {
    prefetch_part(block.coming, level);
    for (PlaneSet planes = counter_.levels()[level] & block.occupancy.planes(); planes != 0;
         planes &= planes - 1, ++next) {
      const std::size_t plane = std::countr_zero(planes);
      const Cuts& cuts = table[counter_.context_of(block, plane)];
      const Votes votes = counter_.with_inner(outer, block.bits, plane);
      const Plane unsure = at_least(votes, cuts[0]) & ~at_least(votes, cuts[4]);
      const Plane perhaps = at_least(votes, cuts[1]) & ~at_least(votes, cuts[3]);
      Isa::store(&guesses.bits[next], at_least(votes, cuts[2]));
      Isa::store(&guesses.likely.states[next], unsure & ~perhaps);
      Isa::store(&guesses.perhaps.states[next], perhaps);
      guesses.numbers[next] = plane;
    }
    return next;
  }

  std::array<PlaneBits, 2> flips_;  ///< nothing, or all used lanes
  /// By cut and digit: all ones if the cut has a zero there.
  std::array<std::array<std::uint64_t, 8>, vote_range> zero_digits_{};
  VoteCounter<Isa> counter_;
  PlaneSet all_planes_;
};

}  // namespace tilecensus
