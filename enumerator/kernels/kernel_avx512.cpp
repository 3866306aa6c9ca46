#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/kernels/isa/avx512.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX512
#include "enumerator/kernels/all_loops.hpp"

namespace tilecensus {

/// Running sums of the pieces' lengths tell where all eight start, so no piece waits for the one before.
template <>
struct BitPieces<Avx512> {
  using Plane = Avx512::Plane;

  [[gnu::always_inline]] static void read(BitReader& reader, const PlaneBits& masks, PlaneBits& pieces) {
    const Plane lengths = _mm512_popcnt_epi64(Avx512::load(&masks));
    const Plane ends = running_sums(lengths);
    const Plane starts = _mm512_add_epi64(ends, _mm512_sub_epi64(Avx512::repeated(reader.bit()), lengths));
    const Plane first_words = _mm512_srli_epi64(starts, 6);
    const Plane low = _mm512_permutexvar_epi64(first_words, Avx512::load(reader.byte()));
    const Plane high = _mm512_permutexvar_epi64(first_words, Avx512::load(reader.byte() + 8));
    reader.skip(first_word(last_word_repeated(ends)));
    Avx512::store(&pieces, _mm512_shrdv_epi64(low, high, starts));
  }

  /// The parts that make up a word do not overlap, so the word is their sum. The first loop notes the sum of
  /// all parts so far wherever a word is complete, and the second takes the differences.
  static void write(BitWriter& writer, const BlockBits& pieces, const BlockBits& masks, std::size_t planes) {
    // NOLINTNEXTLINE(*-member-init): what is read before it is written ends up in the slack
    std::array<std::uint64_t, (max_block_planes + 2) * plane_words> sums;
    sums[0] = 0;
    std::size_t words = 1;
    Plane position = Avx512::repeated(writer.bit());
    Plane sum = Avx512::repeated(writer.unfinished_bits());
    for (std::size_t plane = 0; plane < planes; ++plane) {
      const Plane lengths = _mm512_popcnt_epi64(Avx512::load(&masks[plane]));
      const Plane ends = _mm512_add_epi64(running_sums(lengths), position);
      const Plane starts = _mm512_sub_epi64(ends, lengths);
      position = last_word_repeated(ends);

      const Plane piece = Avx512::load(&pieces[plane]);
      const Plane both_parts = _mm512_rolv_epi64(piece, starts);
      const Plane part_in_next_word = _mm512_shldv_epi64(_mm512_setzero_si512(), piece, starts);
      const Plane sums_through = _mm512_add_epi64(running_sums(both_parts), sum);
      sum = last_word_repeated(sums_through);

      const __mmask8 ends_a_word = _mm512_test_epi64_mask(starts ^ ends, Avx512::repeated(64));
      const Plane at_word_ends = _mm512_sub_epi64(sums_through, part_in_next_word);
      Avx512::store(&sums[words], _mm512_maskz_compress_epi64(ends_a_word, at_word_ends));
      words += std::popcount(unsigned{ends_a_word});
    }
    sums[words] = first_word(sum);
    std::uint8_t* const bytes = writer.byte();
    for (std::size_t word = 0; word < words; word += plane_words) {
      Avx512::store(bytes + 8 * word,
                    _mm512_sub_epi64(Avx512::load(&sums[word + 1]), Avx512::load(&sums[word])));
    }
    writer.skip(first_word(position) - writer.bit());
  }

 private:
  static Plane running_sums(Plane plane) {
    const Plane zero = _mm512_setzero_si512();
    plane = _mm512_add_epi64(plane, _mm512_alignr_epi64(plane, zero, 7));
    plane = _mm512_add_epi64(plane, _mm512_alignr_epi64(plane, zero, 6));
    return _mm512_add_epi64(plane, _mm512_alignr_epi64(plane, zero, 4));
  }

  static Plane last_word_repeated(Plane plane) {
    return _mm512_permutexvar_epi64(Avx512::repeated(7), plane);
  }
  static std::uint64_t first_word(Plane plane) { return _mm_cvtsi128_si64(_mm512_castsi512_si128(plane)); }
};

template class KernelLoops<Avx512>;
template class ByteLoops<Avx512>;
template class VoteLoops<Avx512>;
template KernelSet kernels_for<Avx512>(const BlockShape&);

}  // namespace tilecensus
TILECENSUS_END_TARGET

#endif
