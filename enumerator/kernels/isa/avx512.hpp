// A plane is one register. Its bits move by one GFNI step, and its bytes and words by one permutation.
#pragma once

#include "enumerator/kernels/isa/isa.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#define TILECENSUS_BEGIN_AVX512 \
  TILECENSUS_BEGIN_TARGET("avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi,bmi2,popcnt")

#if !defined(__clang__)
// GCC 12 warns about the undefined values inside its own AVX-512 intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

TILECENSUS_BEGIN_AVX512
namespace tilecensus {

struct Avx512 {
  using Plane = __m512i;
  using PlaneShuffle = BytePermutation;

  struct BitShuffle {
    long long matrix = 0;  ///< byte 7 - i picks the source of bit i

    void set(const LaneShuffle& shuffle) {
      std::array<std::uint8_t, lanes_per_plane> rows{};
      for (std::size_t lane = 0; lane < lanes_per_plane; ++lane) {
        rows[7 - lane] = 1U << shuffle.from[lane];
      }
      matrix = std::bit_cast<long long>(rows);
    }
  };

  struct ByteShuffle {
    long long sources = 0;

    void set(const LaneShuffle& shuffle) { sources = std::bit_cast<long long>(shuffle.from); }
  };

  struct WordShuffle {
    PlaneBits sources;  ///< in every byte of a word, the index of its source's first byte

    void set(const LaneShuffle& shuffle) {
      for (std::size_t lane = 0; lane < lanes_per_plane; ++lane) {
        sources.words[lane] = 0x0808080808080808U * shuffle.from[lane];
      }
    }
  };

  class Tally {
   public:
    Tally() : sums_(_mm512_setzero_si512()) {}
    void add(Plane plane) { sums_ = _mm512_add_epi64(sums_, _mm512_popcnt_epi64(plane)); }
    [[nodiscard]] std::uint64_t total() const { return _mm512_reduce_add_epi64(sums_); }

   private:
    Plane sums_;
  };

  static Plane load(const void* memory) { return _mm512_loadu_si512(memory); }
  static void store(void* memory, Plane plane) { _mm512_storeu_si512(memory, plane); }
  static Plane repeated(std::uint64_t word) { return _mm512_set1_epi64(static_cast<long long>(word)); }

  static Plane majority(Plane first, Plane second, Plane third) {
    return _mm512_ternarylogic_epi64(first, second, third, 0xe8);
  }

  static Plane add_with_carry(Plane& digit, Plane first, Plane second) {
    // The carry is found from the new digit, which spares a copy of a register.
    digit = _mm512_ternarylogic_epi64(digit, first, second, 0x96);
    return _mm512_ternarylogic_epi64(first, second, digit, 0xd4);
  }

  static void carry_into(Plane& digit, Plane carry, Plane below) {
    digit = _mm512_ternarylogic_epi64(digit, carry, below, 0xb4);
  }

  static std::uint64_t extract(std::uint64_t word, std::uint64_t mask) { return _pext_u64(word, mask); }
  static std::uint64_t deposit(std::uint64_t bits, std::uint64_t mask) { return _pdep_u64(bits, mask); }

  static Plane shuffled(Plane plane, const BitShuffle& shuffle) {
    Plane matrix = _mm512_set1_epi64(shuffle.matrix);
    asm("" : "+v"(matrix));  // Clang 14 misplaces the matrix if the instruction itself reads it from memory.
    return _mm512_gf2p8affine_epi64_epi8(plane, matrix, 0);
  }

  static Plane shuffled(Plane plane, const PlaneShuffle& shuffle) {
    return _mm512_permutexvar_epi8(load(&shuffle.sources), plane);
  }

  // Expanding and compressing stay in registers: their memory forms are very slow on some CPUs.
  static Plane expand(std::uint64_t mask, const std::uint8_t* bytes) {
    return _mm512_maskz_expand_epi8(mask, load(bytes));
  }

  static void keep(std::uint64_t mask, Plane plane, std::uint8_t* bytes) {
    store(bytes, _mm512_maskz_compress_epi8(mask, plane));
  }

  static std::uint64_t squeeze(Plane plane, std::uint8_t* bytes) {
    const __mmask64 mask = _mm512_test_epi8_mask(plane, plane);
    keep(mask, plane, bytes);
    return mask;
  }

  static Plane expand_shuffled(std::uint64_t mask, const std::uint8_t* bytes, const BitShuffle& of_bits,
                               const ByteShuffle& of_bytes, const WordShuffle& of_words) {
    const Plane plane = shuffled(expand(mask, bytes), of_bits);
    const Plane sources = _mm512_set1_epi64(of_bytes.sources) | load(&of_words.sources);
    return _mm512_permutexvar_epi8(sources, plane);
  }

  static Plane transposed(Plane plane) {
    constexpr long long each_byte = 0x0101010101010101;
    const Plane own_word = _mm512_set_epi64(7 * each_byte, 6 * each_byte, 5 * each_byte, 4 * each_byte,
                                            3 * each_byte, 2 * each_byte, each_byte, 0);
    const Plane word_starts = _mm512_set1_epi64(0x3830282018100800);
    return _mm512_permutexvar_epi8(own_word | word_starts, plane);
  }
};

}  // namespace tilecensus
TILECENSUS_END_TARGET

#endif
