// A plane is two registers. AVX2 cannot expand or compress bytes, so byte shuffles stand in for both.
#pragma once

#include "enumerator/kernels/isa/isa.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#define TILECENSUS_BEGIN_AVX2 TILECENSUS_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")

TILECENSUS_BEGIN_AVX2
namespace tilecensus {

struct Avx2 {
  using Half = __m256i;
  using BitShuffle = NibbleShuffle;

  struct Plane {
    Half low;
    Half high;

    Plane operator|(Plane other) const { return {low | other.low, high | other.high}; }
    Plane operator^(Plane other) const { return {low ^ other.low, high ^ other.high}; }
    Plane operator&(Plane other) const { return {low & other.low, high & other.high}; }
    Plane operator~() const { return {~low, ~high}; }
  };

  struct ByteShuffle {
    std::array<std::uint8_t, 16> sources{};

    void set(const LaneShuffle& shuffle) {
      for (std::size_t lane = 0; lane < lanes_per_plane; ++lane) {
        sources[lane] = shuffle.from[lane];
        sources[lane + 8] = shuffle.from[lane] + 8;
      }
    }
  };

  struct WordShuffle {
    /// For each 32-bit element, its source within a half, and in the sign whether that is the high half.
    std::array<std::uint32_t, 16> sources{};
    bool needed = false;

    void set(const LaneShuffle& shuffle) {
      for (std::uint32_t element = 0; element < sources.size(); ++element) {
        const std::uint32_t source = 2 * shuffle.from[element / 2] + element % 2;
        sources[element] = source % 8 | (source / 8) << 31;
      }
      needed = !shuffle.keeps_lanes();
    }
  };

  struct alignas(plane_bytes) PlaneShuffle {
    ByteShuffle bytes;
    WordShuffle words;

    void set(const LaneShuffle& of_bytes, const LaneShuffle& of_words) {
      bytes.set(of_bytes);
      words.set(of_words);
    }
  };

  class Tally {
   public:
    Tally() : sums_(_mm256_setzero_si256()) {}

    void add(Plane plane) {
      const Half ones = broadcast(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
      const Half per_byte =
          _mm256_add_epi8(by_nibbles(plane.low, ones, ones), by_nibbles(plane.high, ones, ones));
      sums_ = _mm256_add_epi64(sums_, _mm256_sad_epu8(per_byte, _mm256_setzero_si256()));
    }

    [[nodiscard]] std::uint64_t total() const {
      const __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(sums_), _mm256_extracti128_si256(sums_, 1));
      return _mm_cvtsi128_si64(pair) + _mm_extract_epi64(pair, 1);
    }

   private:
    Half sums_;
  };

  static Plane load(const void* memory) {
    const auto* halves = static_cast<const __m256i_u*>(memory);
    return {_mm256_loadu_si256(halves), _mm256_loadu_si256(halves + 1)};
  }

  static void store(void* memory, Plane plane) {
    auto* halves = static_cast<__m256i_u*>(memory);
    _mm256_storeu_si256(halves, plane.low);
    _mm256_storeu_si256(halves + 1, plane.high);
  }

  static Plane repeated(std::uint64_t word) {
    const Half half = _mm256_set1_epi64x(static_cast<long long>(word));
    return {half, half};
  }

  static Plane majority(Plane first, Plane second, Plane third) {
    return (first & second) | ((first | second) & third);
  }

  static Plane add_with_carry(Plane& digit, Plane first, Plane second) {
    const Plane one_of_two = first ^ second;
    const Plane carry = (first & second) | (one_of_two & digit);
    digit = digit ^ one_of_two;
    return carry;
  }

  static void carry_into(Plane& digit, Plane carry, Plane below) { digit = digit ^ (carry & ~below); }

  static std::uint64_t extract(std::uint64_t word, std::uint64_t mask) { return _pext_u64(word, mask); }
  static std::uint64_t deposit(std::uint64_t bits, std::uint64_t mask) { return _pdep_u64(bits, mask); }

  static Plane shuffled(Plane plane, const BitShuffle& shuffle) {
    const Half low_table = broadcast(load_quarter(&shuffle.of_low_nibble));
    const Half high_table = broadcast(load_quarter(&shuffle.of_high_nibble));
    return {by_nibbles(plane.low, low_table, high_table), by_nibbles(plane.high, low_table, high_table)};
  }

  static Plane shuffled(Plane plane, const PlaneShuffle& shuffle) {
    return shuffled(shuffled(plane, shuffle.bytes), shuffle.words);
  }

  static Plane expand(std::uint64_t mask, const std::uint8_t* bytes) {
    const auto low_mask = static_cast<std::uint32_t>(mask);
    const auto high_mask = static_cast<std::uint32_t>(mask >> 32);
    return {expand_half(low_mask, bytes), expand_half(high_mask, bytes + std::popcount(low_mask))};
  }

  static void keep(std::uint64_t mask, Plane plane, std::uint8_t* bytes) {
    PlaneBits words;
    store(&words, plane);
#pragma GCC unroll 8
    for (std::size_t word = 0; word < plane_words; ++word) {
      const auto word_mask = static_cast<std::uint8_t>(mask >> (8 * word));
      const __m128i shuffle = _mm_loadu_si64(&squeezing_shuffles[word_mask]);
      _mm_storeu_si64(bytes, _mm_shuffle_epi8(_mm_loadu_si64(&words.words[word]), shuffle));
      bytes += std::popcount(std::uint32_t{word_mask});
    }
  }

  static std::uint64_t squeeze(Plane plane, std::uint8_t* bytes) {
    const std::uint64_t mask = non_zero_bytes(plane.low) | std::uint64_t{non_zero_bytes(plane.high)} << 32;
    keep(mask, plane, bytes);
    return mask;
  }

  static Plane expand_shuffled(std::uint64_t mask, const std::uint8_t* bytes, const BitShuffle& of_bits,
                               const ByteShuffle& of_bytes, const WordShuffle& of_words) {
    Plane plane = expand(mask, bytes);
    if (of_bits.needed) {
      plane = shuffled(plane, of_bits);
    }
    plane = shuffled(plane, of_bytes);
    return of_words.needed ? shuffled(plane, of_words) : plane;
  }

  /// Interleaves words by twos, then by fours, then all eight.
  static Plane transposed(Plane plane) {
    const Half by_twos = broadcast(_mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
    const Half low = _mm256_shuffle_epi8(plane.low, by_twos);
    const Half high = _mm256_shuffle_epi8(plane.high, by_twos);
    const Half words_0145 = _mm256_permute2x128_si256(low, high, 0x20);
    const Half words_2367 = _mm256_permute2x128_si256(low, high, 0x31);
    const Half by_eights = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return {_mm256_permutevar8x32_epi32(_mm256_unpacklo_epi16(words_0145, words_2367), by_eights),
            _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi16(words_0145, words_2367), by_eights)};
  }

 private:
  static __m128i load_quarter(const void* memory) {
    return _mm_loadu_si128(static_cast<const __m128i_u*>(memory));
  }
  static Half broadcast(__m128i quarter) {
    return _mm256_broadcastsi128_si256(quarter);
  }

  static std::uint32_t non_zero_bytes(Half half) {
    return ~static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_setzero_si256())));
  }

  /// For each byte, the sum of what two tables hold for its two nibbles.
  static Half by_nibbles(Half half, Half low_table, Half high_table) {
    const Half nibble = _mm256_set1_epi8(0x0f);
    const Half low = _mm256_shuffle_epi8(low_table, _mm256_and_si256(half, nibble));
    const Half high = _mm256_shuffle_epi8(high_table, _mm256_and_si256(_mm256_srli_epi16(half, 4), nibble));
    return _mm256_add_epi8(low, high);
  }

  static Half expand_half(std::uint32_t mask, const std::uint8_t* bytes) {
    constexpr long long each_byte = 0x0101010101010101;
    const Half own_bit = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201U));
    const Half own_mask_byte = _mm256_setr_epi64x(0, each_byte, 2 * each_byte, 3 * each_byte);
    const Half mask_bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(mask)), own_mask_byte);
    const Half wanted = _mm256_cmpeq_epi8(_mm256_and_si256(mask_bytes, own_bit), own_bit);
    // `wanted` is -1 in each wanted byte. Its running sum there is -(index + 1): the index, inverted.
    Half sum = _mm256_add_epi8(wanted, _mm256_slli_si256(wanted, 1));
    sum = _mm256_add_epi8(sum, _mm256_slli_si256(sum, 2));
    sum = _mm256_add_epi8(sum, _mm256_slli_si256(sum, 4));
    sum = _mm256_add_epi8(sum, _mm256_slli_si256(sum, 8));
    const Half indices = _mm256_xor_si256(sum, wanted);
    const Half packed =
        _mm256_set_m128i(load_quarter(bytes + std::popcount(mask & 0xffffU)), load_quarter(bytes));
    return _mm256_and_si256(_mm256_shuffle_epi8(packed, indices), wanted);
  }

  static Plane shuffled(Plane plane, const ByteShuffle& shuffle) {
    const Half sources = broadcast(load_quarter(&shuffle.sources));
    return {_mm256_shuffle_epi8(plane.low, sources), _mm256_shuffle_epi8(plane.high, sources)};
  }

  static Plane shuffled(Plane plane, const WordShuffle& shuffle) {
    const Plane sources = load(&shuffle.sources);
    return {pick_words(plane, sources.low), pick_words(plane, sources.high)};
  }

  static Half pick_words(Plane plane, Half sources) {
    const __m256 from_low = _mm256_permutevar8x32_ps(_mm256_castsi256_ps(plane.low), sources);
    const __m256 from_high = _mm256_permutevar8x32_ps(_mm256_castsi256_ps(plane.high), sources);
    return _mm256_castps_si256(_mm256_blendv_ps(from_low, from_high, _mm256_castsi256_ps(sources)));
  }
};

/// For CPUs whose `pext` and `pdep` are slow. An extracted bit moves down by the number of the mask's zeros
/// below it, and does so in one round for each binary digit of that number.
struct Avx2WithoutPext : Avx2 {
  static Plane extract(Plane plane, Plane mask) {
    return {extract_half(plane.low, mask.low), extract_half(plane.high, mask.high)};
  }
  static Plane deposit(Plane bits, Plane mask) {
    return {deposit_half(bits.low, mask.low), deposit_half(bits.high, mask.high)};
  }

 private:
  static constexpr int rounds = 6;

  /// By round, the bits that move in it.
  struct Movers {
    Half in_round[rounds];  // NOLINT(*-avoid-c-arrays): std::array drops a vector type's attributes
  };

  [[gnu::always_inline]] static Half moved_down(Half words, Half movers, int round) {
    return (words & ~movers) | _mm256_srli_epi64(words & movers, 1 << round);
  }

  [[gnu::always_inline]] static Movers movers_of(Half mask) {
    Movers movers{};
    Half zeros = _mm256_slli_epi64(~mask, 1);
#pragma GCC unroll 6
    for (int round = 0; round < rounds; ++round) {
      Half odd_below = zeros;
#pragma GCC unroll 6
      for (int step = 0; step < rounds; ++step) {
        odd_below ^= _mm256_slli_epi64(odd_below, 1 << step);
      }
      movers.in_round[round] = odd_below & mask;
      mask = moved_down(mask, movers.in_round[round], round);
      zeros &= ~odd_below;  // Every second one is left.
    }
    return movers;
  }

  static Half extract_half(Half words, Half mask) {
    const Movers movers = movers_of(mask);
    words &= mask;
#pragma GCC unroll 6
    for (int round = 0; round < rounds; ++round) {
      words = moved_down(words, movers.in_round[round], round);
    }
    return words;
  }

  static Half deposit_half(Half bits, Half mask) {
    const Movers movers = movers_of(mask);
#pragma GCC unroll 6
    for (int round = rounds - 1; round >= 0; --round) {
      bits =
          (bits & ~movers.in_round[round]) | (_mm256_slli_epi64(bits, 1 << round) & movers.in_round[round]);
    }
    return bits & mask;
  }
};

}  // namespace tilecensus
TILECENSUS_END_TARGET

#endif
