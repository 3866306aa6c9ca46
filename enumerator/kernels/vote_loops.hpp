// The loops of VoteKernel, written once over an instruction set. Votes are counted for a whole plane at once,
// with a plane for each binary digit.
#pragma once

#include "enumerator/kernels/bit_pieces.hpp"
#include "enumerator/kernels/isa/isa.hpp"
#include "enumerator/kernels/vote_kernel.hpp"

namespace tilecensus {

template <class Isa>
class VoteLoops final : public VoteKernel {
 public:
  explicit VoteLoops(const BlockShape& shape)
      : flips_{PlaneBits{}, shape.used_lanes()}, tables_(shape), all_planes_(shape.all_planes()) {
    const auto& lanes = tables_.lane_shuffles;
    for (std::size_t number = 0; number < lanes_per_plane; ++number) {
      bit_shuffles_[number].set(lanes[bit_axis][number]);
    }
    for (std::size_t number = 0; number < plane_shuffle_count; ++number) {
      plane_shuffles_[number].set(lanes[byte_axis][number % lanes_per_plane],
                                  lanes[word_axis][number / lanes_per_plane]);
    }
    for (std::size_t cut = 0; cut < vote_range; ++cut) {
      for (std::size_t digit = 0; digit < vote_digits; ++digit) {
        zero_digits_[cut][digit] = (cut >> digit & 1U) == 0 ? ~std::uint64_t{0} : 0;
      }
    }
  }

  void sample(const VotedBlock& block, VoteSample& sample) const override {
    Sampler sampler{*this, block.bits, sample};
    vote(block, sampler);
  }

  void encode(const VotedBlock& block, const CutTable& cuts, BlockGuesses& guesses,
              Misses<BitWriter>& misses) const override {
    Encoder encoder{*this, block.bits, cuts, guesses};
    vote(block, encoder);
    write_sure_misses(guesses, encoder.planes, misses);
    write_misses(guesses, guesses.likely, encoder.planes, misses.likely);
    write_misses(guesses, guesses.perhaps, encoder.planes, misses.perhaps);
  }

  void decode(const VotedBlock& block, const CutTable& cuts, Misses<BitReader>& misses) const override {
    const Plane unlisted = flip_for(block.occupancy.inverted());
    for (PlaneSet planes = all_planes_ & ~block.occupancy.planes(); planes != 0; planes &= planes - 1) {
      Isa::store(&block.bits[std::countr_zero(planes)], unlisted);
    }
    Decoder decoder{*this, block.bits, cuts, misses};
    vote(block, decoder);
    misses = decoder.misses;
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
  using PlaneShuffle = typename Isa::PlaneShuffle;

  struct Votes {
    Plane digits[vote_digits];  // NOLINT(*-avoid-c-arrays): std::array drops a vector type's attributes

    [[gnu::always_inline]] void add(Plane first, Plane second, Plane third, Plane fourth) {
      const Plane twos = Isa::add_with_carry(digits[0], first, second);
      const Plane more_twos = Isa::add_with_carry(digits[0], third, fourth);
      const Plane fours = Isa::add_with_carry(digits[1], twos, more_twos);
      Plane before = digits[2];
      digits[2] = before ^ fours;
#pragma GCC unroll 3
      for (std::size_t digit = 3; digit < vote_digits; ++digit) {
        const Plane next_before = digits[digit];
        Isa::carry_into(digits[digit], before, digits[digit - 1]);
        before = next_before;
      }
    }
  };

  /// The states that are guessed to be in the ball, and those whose guess is of a lower grade than sure.
  struct Verdicts {
    Plane guess;
    Plane likely;
    Plane perhaps;
  };

  struct Sampler {
    const VoteLoops& loops;
    const BlockBits& bits;
    VoteSample& sample;

    void take(std::size_t plane, const Votes& votes, std::size_t context) {
      const Plane truth = Isa::load(&bits[plane]);
      Plane rest = loops.flip_for(true);
      for (std::size_t count = 0; count <= context % vote_range; ++count) {
        const Plane above = loops.at_least(votes, count + 1);
        const Plane exactly = rest & ~above;
        sample[context][count].in += count_bits(exactly & truth);
        sample[context][count].out += count_bits(exactly & ~truth);
        rest = above;
      }
    }
  };

  struct Encoder {
    const VoteLoops& loops;
    const BlockBits& bits;
    const CutTable& cuts;
    BlockGuesses& guesses;
    std::size_t planes = 0;

    [[gnu::always_inline]] void take(std::size_t plane, const Votes& votes, std::size_t context) {
      const Verdicts verdicts = loops.judge(votes, cuts[context]);
      Isa::store(&guesses.wrong[planes], verdicts.guess ^ Isa::load(&bits[plane]));
      Isa::store(&guesses.likely[planes], verdicts.likely);
      Isa::store(&guesses.perhaps[planes], verdicts.perhaps);
      ++planes;
    }
  };

  struct Decoder {
    const VoteLoops& loops;
    BlockBits& bits;
    const CutTable& cuts;
    Misses<BitReader> misses;

    [[gnu::always_inline]] void take(std::size_t plane, const Votes& votes, std::size_t context) {
      const Verdicts verdicts = loops.judge(votes, cuts[context]);
      const std::uint64_t mask = *misses.sure_masks++;
      if constexpr (ExtractsFromPlanes<Isa>) {
        const Plane guess = verdicts.guess ^ Isa::expand(mask, misses.sure_bytes);
        misses.sure_bytes += std::popcount(mask);
        const PlaneBits likely_pieces = BitPieces<Isa>::read(misses.likely, verdicts.likely);
        const PlaneBits perhaps_pieces = BitPieces<Isa>::read(misses.perhaps, verdicts.perhaps);
        const Plane wrong = Isa::deposit(Isa::load(&likely_pieces), verdicts.likely) ^
                            Isa::deposit(Isa::load(&perhaps_pieces), verdicts.perhaps);
        Isa::store(&bits[plane], guess ^ wrong);
      } else {
        const PlaneBits guess = words_of<Isa>(verdicts.guess ^ Isa::expand(mask, misses.sure_bytes));
        misses.sure_bytes += std::popcount(mask);

        const PlaneBits likely = words_of<Isa>(verdicts.likely);
        const PlaneBits perhaps = words_of<Isa>(verdicts.perhaps);
        const PlaneBits likely_pieces = BitPieces<Isa>::read(misses.likely, verdicts.likely);
        const PlaneBits perhaps_pieces = BitPieces<Isa>::read(misses.perhaps, verdicts.perhaps);
#pragma GCC unroll 8
        for (std::size_t word = 0; word < plane_words; ++word) {
          const std::uint64_t wrong = Isa::deposit(likely_pieces.words[word], likely.words[word]) ^
                                      Isa::deposit(perhaps_pieces.words[word], perhaps.words[word]);
          bits[plane].words[word] = guess.words[word] ^ wrong;
        }
      }
    }
  };

  /// An outer voter, with what its reordering does to each plane.
  struct Source {
    VoterPlanes planes;
    const std::uint8_t* bytes;
    const std::uint8_t* bit_shuffles;
  };

  static void write_sure_misses(const BlockGuesses& guesses, std::size_t planes, Misses<BitWriter>& misses) {
    std::uint64_t* const masks = std::exchange(misses.sure_masks, misses.sure_masks + planes);
    std::uint8_t* bytes = misses.sure_bytes;
    for (std::size_t plane = 0; plane < planes; ++plane) {
      const Plane unsure = Isa::load(&guesses.likely[plane]) | Isa::load(&guesses.perhaps[plane]);
      const std::uint64_t mask = Isa::squeeze(Isa::load(&guesses.wrong[plane]) & ~unsure, bytes);
      masks[plane] = mask;
      bytes += std::popcount(mask);
    }
    misses.sure_bytes = bytes;
  }

  static void write_misses(BlockGuesses& guesses, const BlockBits& grade, std::size_t planes,
                           BitWriter& writer) {
    for (std::size_t plane = 0; plane < planes; ++plane) {
      if constexpr (ExtractsFromPlanes<Isa>) {
        Isa::store(&guesses.pieces[plane],
                   Isa::extract(Isa::load(&guesses.wrong[plane]), Isa::load(&grade[plane])));
      } else {
#pragma GCC unroll 8
        for (std::size_t word = 0; word < plane_words; ++word) {
          std::uint64_t& piece = guesses.pieces[plane].words[word];
          piece = Isa::extract(guesses.wrong[plane].words[word], grade[plane].words[word]);
          asm("" : "+m"(piece));  // Otherwise the compiler builds a vector of them, which is slower.
        }
      }
    }
    BitPieces<Isa>::write(writer, guesses.pieces, grade, planes);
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

  [[nodiscard, gnu::always_inline]] Verdicts judge(const Votes& votes, const Cuts& cuts) const {
    const Plane unsure = at_least(votes, cuts[0]) & ~at_least(votes, cuts[4]);
    const Plane perhaps = at_least(votes, cuts[1]) & ~at_least(votes, cuts[3]);
    return {.guess = at_least(votes, cuts[2]), .likely = unsure & ~perhaps, .perhaps = perhaps};
  }

  template <bool ShufflesBits>
  [[nodiscard, gnu::always_inline]] Plane outer_vote(const Source& source, std::size_t plane) const {
    Plane vote = Isa::load(source.bytes + source.planes.offsets[plane]);
    if constexpr (ShufflesBits) {
      vote = Isa::shuffled(vote, bit_shuffles_[source.bit_shuffles[plane]]);
    }
    static_assert(sizeof(PlaneShuffle) % plane_bytes == 0);
    const auto* shuffles = reinterpret_cast<const std::uint8_t*>(plane_shuffles_.data());
    const std::size_t offset = source.planes.shuffles[plane] * (sizeof(PlaneShuffle) / plane_bytes);
    return Isa::shuffled(vote, *reinterpret_cast<const PlaneShuffle*>(shuffles + offset));
  }

  template <class Shuffles>
  [[gnu::always_inline]] static void add_inner(Votes& votes, const BlockBits& bits,
                                               const std::vector<InnerTurns>& all, const Shuffles& shuffles) {
    for (const InnerTurns& voters : all) {
      const Plane plane = Isa::load(&bits[voters.plane]);
      votes.add(Isa::shuffled(plane, shuffles[voters.shuffles[0]]),
                Isa::shuffled(plane, shuffles[voters.shuffles[1]]),
                Isa::shuffled(plane, shuffles[voters.shuffles[2]]),
                Isa::shuffled(plane, shuffles[voters.shuffles[3]]));
    }
  }

  /// Returns whether the voter needs a bit shuffle.
  bool prepare(Voter voter, Source& source) const {
    const VoterPlanes& of_bits = tables_.voter_planes[bit_axis][index_of(voter.reordering[bit_axis])];
    const VoterPlanes& of_bytes = tables_.voter_planes[byte_axis][index_of(voter.reordering[byte_axis])];
    const VoterPlanes& of_words = tables_.voter_planes[word_axis][index_of(voter.reordering[word_axis])];
    for (std::size_t plane = 0; plane < source.planes.offsets.size(); ++plane) {
      source.planes.offsets[plane] =
          of_bits.offsets[plane] + of_bytes.offsets[plane] + of_words.offsets[plane];
      source.planes.shuffles[plane] = of_bytes.shuffles[plane] + of_words.shuffles[plane];
    }
    source.bytes = reinterpret_cast<const std::uint8_t*>(voter.bits);
    source.bit_shuffles = tables_.bit_shuffles[index_of(voter.reordering[bit_axis])].data();
    return voter.reordering[bit_axis] != SlotPermutation::identity;
  }

  template <bool ShufflesBits>
  [[nodiscard, gnu::always_inline]] Votes outer_votes(std::span<const Source> sources,
                                                      std::size_t plane) const {
    const Plane first = outer_vote<ShufflesBits>(sources[0], plane);
    const Plane second = outer_vote<ShufflesBits>(sources[1], plane);
    Votes votes{};
    votes.digits[2] = first ^ second;
    votes.digits[3] = first & second;
    const Source* const end = sources.data() + sources.size();
    for (const Source* four = sources.data() + strong_voters; four != end; four += voters_at_once) {
      votes.add(outer_vote<ShufflesBits>(four[0], plane), outer_vote<ShufflesBits>(four[1], plane),
                outer_vote<ShufflesBits>(four[2], plane), outer_vote<ShufflesBits>(four[3], plane));
    }
    return votes;
  }

  /// Counts the votes for each listed plane, and hands them to `taker`. Meanwhile it prefetches for the next
  /// block: otherwise it would mostly wait for memory.
  template <class Taker>
  [[gnu::always_inline]] void vote(const VotedBlock& block, Taker& taker) const {
    const OuterVoters& voters = block.voters;
    std::array<Source, most_listed_voters> space;  // NOLINT(*-member-init): written before it is read
    const std::span<Source> sources(space.data(), voters.listed);
    bool shuffles_bits = false;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      shuffles_bits |= prepare(voters.list[index], sources[index]);
    }

    const Occupancy occupancy = block.occupancy;
    const std::size_t first_context = vote_context(occupancy.inverted(), voters.votes);
    const BlockBits& bits = block.bits;
    std::size_t prefetched = 0;
    for (const std::size_t plane : tables_.order) {
      for (const BlockBits* coming : block.coming) {
        __builtin_prefetch(coming->data() + prefetched, 0, 2);
      }
      ++prefetched;
      if ((occupancy.planes() >> plane & 1U) == 0) {
        continue;
      }
      Votes votes = shuffles_bits ? outer_votes<true>(sources, plane) : outer_votes<false>(sources, plane);
      const InnerVoters& inner = tables_.inner_voters[plane];
      add_inner(votes, bits, inner.by_planes, plane_shuffles_);
      add_inner(votes, bits, inner.by_bits, bit_shuffles_);
      taker.take(plane, votes, first_context + inner.votes);
    }
  }

  std::array<PlaneBits, 2> flips_;  ///< nothing, or all used lanes
  alignas(plane_bytes) std::array<PlaneShuffle, plane_shuffle_count> plane_shuffles_{};
  std::array<typename Isa::BitShuffle, lanes_per_plane> bit_shuffles_{};
  /// By cut and digit: all ones if the cut has a zero there.
  std::array<std::array<std::uint64_t, 8>, vote_range> zero_digits_{};
  VoteShuffles tables_;
  PlaneSet all_planes_;
};

}  // namespace tilecensus
