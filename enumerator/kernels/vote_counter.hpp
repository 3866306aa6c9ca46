// Counts the votes for a whole plane at once, with a plane for each binary digit.
#pragma once

#include "enumerator/kernels/isa/isa.hpp"
#include "enumerator/kernels/vote_kernel.hpp"

namespace tilecensus {

template <class Isa>
class VoteCounter {
 public:
  using Plane = typename Isa::Plane;

  template <std::size_t Length>
  struct Count {
    Plane digits[Length];  // NOLINT(*-avoid-c-arrays): std::array drops a vector type's attributes

    /// Adds four votes to the two lowest digits, and returns what those carry.
    [[gnu::always_inline]] Plane add_four(Plane first, Plane second, Plane third, Plane fourth) {
      const Plane twos = Isa::add_with_carry(digits[0], first, second);
      const Plane more_twos = Isa::add_with_carry(digits[0], third, fourth);
      return Isa::add_with_carry(digits[1], twos, more_twos);
    }

    /// Adds a carry to one digit and the next.
    [[gnu::always_inline]] void add_carry(std::size_t digit, Plane carry) {
      digits[digit] = digits[digit] ^ carry;
      Isa::carry_into(digits[digit + 1], carry, digits[digit]);
    }

    /// Digit by digit, since a copy of the whole would go through the stack.
    template <class Other>
    [[gnu::always_inline]] void copy_to(Other& other) const {
#pragma GCC unroll 6
      for (std::size_t digit = 0; digit < Length; ++digit) {
        other.digits[digit] = digits[digit];
      }
    }
  };

  using Votes = Count<vote_digits>;
  using OuterVotes = Count<vote_digits - 1>;
  static_assert(strong_voters * strong_votes + most_plain_voters < vote_range / 2);
  using BlockVotes = std::array<OuterVotes, max_block_planes>;

  explicit VoteCounter(const BlockShape& shape)
      : tables_(shape), planes_(shape.planes()), row_planes_(shape.axes[bit_axis].planes) {
    const auto& lanes = tables_.lane_shuffles;
    for (std::size_t number = 0; number < lanes_per_plane; ++number) {
      bit_shuffles_[number].set(lanes[bit_axis][number]);
    }
    for (std::size_t number = 0; number < plane_shuffle_count; ++number) {
      plane_shuffles_[number].set(lanes[byte_axis][number % lanes_per_plane],
                                  lanes[word_axis][number / lanes_per_plane]);
    }
    bit_sets_ = sets_of(bit_shuffles_, tables_.bit_sets);
    plane_sets_ = sets_of(plane_shuffles_, tables_.plane_sets);
  }

  [[nodiscard]] std::span<const PlaneSet> levels() const {
    return tables_.levels;
  }

  [[nodiscard]] std::size_t context_of(const VotedBlock& block, std::size_t plane) const {
    return vote_context(block.occupancy.inverted(), block.voters.votes + tables_.inner_voters[plane].votes);
  }

  /// Counts the votes from other blocks, for at least the listed planes.
  [[gnu::noinline]] void count_outer(const VotedBlock& block, BlockVotes& outer) const {
    std::array<Source, most_listed_voters> space;  // NOLINT(*-member-init): written before it is read
    const std::span<Source> sources(space.data(), block.voters.listed);
    bool shuffles_bits = false;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      shuffles_bits |= prepare(block.voters.list[index], sources[index]);
    }
    if (row_planes_ == max_class_planes && !shuffles_bits) {
      count_rows<max_class_planes>(block.occupancy.planes(), sources, outer);
    } else {
      count_rows<1>(block.occupancy.planes(), sources, outer);
    }
  }

  /// Adds the votes of the block's own planes, for which the lower levels must be there.
  [[nodiscard, gnu::always_inline]] Votes with_inner(const BlockVotes& outer, const BlockBits& bits,
                                                     std::size_t plane) const {
    Votes votes{};
    outer[plane].copy_to(votes);
    add_inner(votes, bits, tables_.inner_voters[plane].by_planes, plane_sets_);
    add_inner(votes, bits, tables_.inner_voters[plane].by_bits, bit_sets_);
    return votes;
  }

 private:
  using PlaneShuffle = typename Isa::PlaneShuffle;

  template <class Shuffle>
  using ShuffleSets = std::vector<std::array<Shuffle, turns_between_planes>>;

  /// An outer voter, with what its reordering does to each plane.
  struct Source {
    VoterPlanes planes;
    const std::uint8_t* bytes;
    const std::uint8_t* bit_shuffles;
  };

  template <class Shuffle, std::size_t Size>
  static ShuffleSets<Shuffle> sets_of(const std::array<Shuffle, Size>& shuffles,
                                      std::span<const ShuffleSet> numbers) {
    ShuffleSets<Shuffle> sets;
    for (const auto [first, second, third, fourth] : numbers) {
      sets.push_back({shuffles[first], shuffles[second], shuffles[third], shuffles[fourth]});
    }
    return sets;
  }

  template <class Shuffle>
  [[gnu::always_inline]] static void add_inner(Votes& votes, const BlockBits& bits,
                                               const std::vector<InnerTurns>& all,
                                               const ShuffleSets<Shuffle>& sets) {
    for (const InnerTurns voters : all) {
      const Plane plane = Isa::load(&bits[voters.plane]);
      const auto& [first, second, third, fourth] = sets[voters.set];
      const Plane fours = votes.add_four(Isa::shuffled(plane, first), Isa::shuffled(plane, second),
                                         Isa::shuffled(plane, third), Isa::shuffled(plane, fourth));
      votes.add_carry(2, fours);
      votes.add_carry(4, fours & ~(votes.digits[2] | votes.digits[3]));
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

  /// The vote on one plane of the row that starts at `first`.
  template <std::size_t Width>
  [[nodiscard, gnu::always_inline]] Plane vote_of(const Source& source, std::size_t first,
                                                  std::size_t step) const {
    Plane vote = Isa::load(source.bytes + source.planes.offsets[first] + step * plane_bytes);
    if constexpr (Width == 1) {
      vote = Isa::shuffled(vote, bit_shuffles_[source.bit_shuffles[first]]);
    }
    static_assert(sizeof(PlaneShuffle) % plane_bytes == 0);
    const auto* shuffles = reinterpret_cast<const std::uint8_t*>(plane_shuffles_.data());
    const std::size_t offset = source.planes.shuffles[first] * (sizeof(PlaneShuffle) / plane_bytes);
    return Isa::shuffled(vote, *reinterpret_cast<const PlaneShuffle*>(shuffles + offset));
  }

  template <std::size_t Width>
  [[gnu::always_inline]] Plane add_four_voters(OuterVotes& votes, const Source* four, std::size_t first,
                                               std::size_t step) const {
    return votes.add_four(vote_of<Width>(four[0], first, step), vote_of<Width>(four[1], first, step),
                          vote_of<Width>(four[2], first, step), vote_of<Width>(four[3], first, step));
  }

  /// A row is the planes along the bit axis, which share their shuffles if no voter reorders that axis.
  /// Otherwise each plane is a row.
  template <std::size_t Width>
  [[gnu::always_inline]] void count_rows(PlaneSet listed, std::span<const Source> sources,
                                         BlockVotes& outer) const {
    constexpr PlaneSet row = (1U << Width) - 1;
    for (std::size_t first = 0; first < planes_; first += Width) {
      if ((listed >> first & row) == 0) {
        continue;
      }
      std::array<OuterVotes, Width> votes{};
#pragma GCC unroll 3
      for (std::size_t step = 0; step < Width; ++step) {
        const Plane one = vote_of<Width>(sources[0], first, step);
        const Plane other = vote_of<Width>(sources[1], first, step);
        votes[step].digits[2] = one ^ other;
        votes[step].digits[3] = one & other;
      }
      const Source* const end = sources.data() + sources.size();
      for (const Source* eight = sources.data() + strong_voters; eight != end; eight += voters_at_once) {
#pragma GCC unroll 3
        for (std::size_t step = 0; step < Width; ++step) {
          const Plane fours = add_four_voters<Width>(votes[step], eight, first, step);
          const Plane more_fours = add_four_voters<Width>(votes[step], eight + 4, first, step);
          votes[step].add_carry(3, Isa::add_with_carry(votes[step].digits[2], fours, more_fours));
        }
      }
#pragma GCC unroll 3
      for (std::size_t step = 0; step < Width; ++step) {
        votes[step].copy_to(outer[first + step]);
      }
    }
  }

  alignas(plane_bytes) std::array<PlaneShuffle, plane_shuffle_count> plane_shuffles_{};
  std::array<typename Isa::BitShuffle, lanes_per_plane> bit_shuffles_{};
  ShuffleSets<PlaneShuffle> plane_sets_;
  ShuffleSets<typename Isa::BitShuffle> bit_sets_;
  VoteShuffles tables_;
  std::size_t planes_;
  std::size_t row_planes_;
};

}  // namespace tilecensus
