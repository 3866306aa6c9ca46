// A plane is one register. Its bits move by one GFNI step, and its bytes and words by one permutation.
#include "enumerator/blocks/kernel_prelude.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(                                                                                \
    __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi,bmi2,popcnt"))), \
    apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi,bmi2,popcnt")
// GCC 12 warns about the undefined values inside its own AVX-512 intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "enumerator/blocks/kernel_loops.hpp"

namespace tilecensus {
namespace {

struct Avx512 {
  using Plane = __m512i;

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
  static Plane either(Plane first, Plane second) { return _mm512_or_si512(first, second); }
  static Plane differ(Plane first, Plane second) { return _mm512_xor_si512(first, second); }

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
    const Plane plane =
        _mm512_gf2p8affine_epi64_epi8(expand(mask, bytes), _mm512_set1_epi64(of_bits.matrix), 0);
    const Plane sources = either(_mm512_set1_epi64(of_bytes.sources), load(&of_words.sources));
    return _mm512_permutexvar_epi8(sources, plane);
  }

  static Plane transposed(Plane plane) {
    constexpr long long each_byte = 0x0101010101010101;
    const Plane own_word = _mm512_set_epi64(7 * each_byte, 6 * each_byte, 5 * each_byte, 4 * each_byte,
                                            3 * each_byte, 2 * each_byte, each_byte, 0);
    const Plane word_starts = _mm512_set1_epi64(0x3830282018100800);
    return _mm512_permutexvar_epi8(either(own_word, word_starts), plane);
  }
};

}  // namespace

template class KernelLoops<Avx512>;

}  // namespace tilecensus

#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

std::unique_ptr<tilecensus::VectorKernel> tilecensus::make_avx512_kernel(const BlockShape& shape) {
  return std::make_unique<KernelLoops<Avx512>>(shape);
}

#endif
