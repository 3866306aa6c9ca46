// A plane is four registers. One look-up can pick any of 64 bytes, so it expands a plane and shuffles its
// bytes and words in the same step. NEON is part of the baseline of 64-bit Arm, and needs no change of
// target.
#pragma once

#include <functional>

#include "enumerator/kernels/isa/isa.hpp"

#if defined(__aarch64__)
#include <arm_neon.h>

namespace tilecensus {

// NEON cannot extract or deposit bits. These do it to both words of a register, without a branch: bit by bit
// inside all the bytes at once, and by halves between the bytes.

/// The ones of a mask in each element of 8, 16 and 32 bits. A shift by a register reads only the lowest byte
/// of each element. So to a shift of elements twice as wide, these are the ones in the lower half.
struct NeonOnes {
  explicit NeonOnes(uint8x16_t mask)
      : in_8(vreinterpretq_s8_u8(vcntq_u8(mask))), in_16(vpaddlq_s8(in_8)), in_32(vpaddlq_s16(in_16)) {}

  int8x16_t in_8;
  int16x8_t in_16;
  int32x4_t in_32;
};

/// All ones in the bytes where the mask lacks that bit.
inline uint8x16_t neon_lacks(uint8x16_t mask, unsigned bit) {
  return vtstq_u8(vmvnq_u8(mask), vdupq_n_u8(1U << bit));
}

[[gnu::always_inline]] inline uint8x16_t neon_extract(uint8x16_t words, uint8x16_t mask) {
  // From the top down, the bits above each gap close it. All ones is a shift by -1, which is to the right.
  uint8x16_t bytes = vandq_u8(words, mask);
#pragma GCC unroll 7
  for (int bit = 6; bit >= 0; --bit) {
    const uint8x16_t closed = vshlq_u8(bytes, vreinterpretq_s8_u8(neon_lacks(mask, bit)));
    bytes = vbslq_u8(vdupq_n_u8(0xffU << bit & 0xffU), closed, bytes);
  }
  // The upper half of each element then moves down to the end of the lower half's bits.
  const NeonOnes ones(mask);
  uint16x8_t of_16 = vreinterpretq_u16_u8(bytes);
  of_16 = vorrq_u16(vandq_u16(of_16, vdupq_n_u16(0xff)),
                    vshlq_u16(vshrq_n_u16(of_16, 8), vreinterpretq_s16_s8(ones.in_8)));
  uint32x4_t of_32 = vreinterpretq_u32_u16(of_16);
  of_32 = vorrq_u32(vandq_u32(of_32, vdupq_n_u32(0xffff)),
                    vshlq_u32(vshrq_n_u32(of_32, 16), vreinterpretq_s32_s16(ones.in_16)));
  uint64x2_t of_64 = vreinterpretq_u64_u32(of_32);
  of_64 = vorrq_u64(vandq_u64(of_64, vdupq_n_u64(0xffffffff)),
                    vshlq_u64(vshrq_n_u64(of_64, 32), vreinterpretq_s64_s32(ones.in_32)));
  return vreinterpretq_u8_u64(of_64);
}

[[gnu::always_inline]] inline uint8x16_t neon_deposit(uint8x16_t bits, uint8x16_t mask) {
  // The upper half of each element gets the bits that follow those of the lower half.
  const NeonOnes ones(mask);
  uint64x2_t of_64 = vreinterpretq_u64_u8(bits);
  of_64 = vsliq_n_u64(of_64, vshlq_u64(of_64, vreinterpretq_s64_s32(vnegq_s32(ones.in_32))), 32);
  uint32x4_t of_32 = vreinterpretq_u32_u64(of_64);
  of_32 = vsliq_n_u32(of_32, vshlq_u32(of_32, vreinterpretq_s32_s16(vnegq_s16(ones.in_16))), 16);
  uint16x8_t of_16 = vreinterpretq_u16_u32(of_32);
  of_16 = vsliq_n_u16(of_16, vshlq_u16(of_16, vreinterpretq_s16_s8(vnegq_s8(ones.in_8))), 8);
  // From the bottom up, each gap opens: adding the bits from there on to themselves moves them up.
  uint8x16_t bytes = vreinterpretq_u8_u16(of_16);
#pragma GCC unroll 7
  for (int bit = 0; bit <= 6; ++bit) {
    const uint8x16_t moving = vandq_u8(neon_lacks(mask, bit), vdupq_n_u8(0xffU << bit & 0xffU));
    bytes = vaddq_u8(bytes, vandq_u8(bytes, moving));
  }
  return vandq_u8(bytes, mask);
}

struct Neon {
  using Quarter = uint8x16_t;
  using BitShuffle = NibbleShuffle;
  using PlaneShuffle = BytePermutation;

  /// Not a uint8x16x4_t, which must lie in four adjacent registers.
  struct Plane {
    Quarter words_01;
    Quarter words_23;
    Quarter words_45;
    Quarter words_67;

    Plane operator|(Plane other) const { return by_quarters(std::bit_or(), *this, other); }
    Plane operator^(Plane other) const { return by_quarters(std::bit_xor(), *this, other); }
    Plane operator&(Plane other) const { return by_quarters(std::bit_and(), *this, other); }
    Plane operator~() const { return by_quarters(std::bit_not(), *this); }
  };

  struct ByteShuffle {
    std::uint64_t source_bits = 0;  ///< in each byte, the bit that stands for its source in a word's mask

    void set(const LaneShuffle& shuffle) {
      source_bits = 0;
      for (std::size_t lane = 0; lane < lanes_per_plane; ++lane) {
        source_bits |= std::uint64_t{1} << (8 * lane + shuffle.from[lane]);
      }
    }
  };

  struct WordShuffle {
    PlaneBits sources;  ///< in every byte of a word, the index of its source

    void set(const LaneShuffle& shuffle) {
      for (std::size_t lane = 0; lane < lanes_per_plane; ++lane) {
        sources.words[lane] = each_byte * shuffle.from[lane];
      }
    }
  };

  class Tally {
   public:
    void add(Plane plane) {
      const Quarter low = vaddq_u8(vcntq_u8(plane.words_01), vcntq_u8(plane.words_23));
      const Quarter high = vaddq_u8(vcntq_u8(plane.words_45), vcntq_u8(plane.words_67));
      sums_ = vpadalq_u32(sums_, vpaddlq_u16(vpaddlq_u8(vaddq_u8(low, high))));
    }

    [[nodiscard]] std::uint64_t total() const { return vaddvq_u64(sums_); }

   private:
    uint64x2_t sums_ = vdupq_n_u64(0);
  };

  static Plane load(const void* memory) {
    const auto* bytes = static_cast<const std::uint8_t*>(memory);
    return {vld1q_u8(bytes), vld1q_u8(bytes + 16), vld1q_u8(bytes + 32), vld1q_u8(bytes + 48)};
  }

  static void store(void* memory, Plane plane) {
    auto* bytes = static_cast<std::uint8_t*>(memory);
    vst1q_u8(bytes, plane.words_01);
    vst1q_u8(bytes + 16, plane.words_23);
    vst1q_u8(bytes + 32, plane.words_45);
    vst1q_u8(bytes + 48, plane.words_67);
  }

  static Plane repeated(std::uint64_t word) {
    const Quarter quarter = twice(word);
    return {quarter, quarter, quarter, quarter};
  }

  /// Where the first two differ, the third decides.
  static Plane majority(Plane first, Plane second, Plane third) {
    const auto select = [](Quarter where, Quarter then, Quarter otherwise) {
      return vbslq_u8(where, then, otherwise);
    };
    return by_quarters(select, first ^ second, third, first);
  }

  static Plane add_with_carry(Plane& digit, Plane first, Plane second) {
    const Plane carry = majority(first, second, digit);
    digit = digit ^ (first ^ second);
    return carry;
  }

  static void carry_into(Plane& digit, Plane carry, Plane below) { digit = digit ^ (carry & ~below); }

  [[gnu::always_inline]] static Plane extract(Plane plane, Plane mask) {
    return {neon_extract(plane.words_01, mask.words_01), neon_extract(plane.words_23, mask.words_23),
            neon_extract(plane.words_45, mask.words_45), neon_extract(plane.words_67, mask.words_67)};
  }

  [[gnu::always_inline]] static Plane deposit(Plane bits, Plane mask) {
    return {neon_deposit(bits.words_01, mask.words_01), neon_deposit(bits.words_23, mask.words_23),
            neon_deposit(bits.words_45, mask.words_45), neon_deposit(bits.words_67, mask.words_67)};
  }

  [[gnu::always_inline]] static Plane shuffled(Plane plane, const BitShuffle& shuffle) {
    const Quarter low_table = vld1q_u8(shuffle.of_low_nibble.data());
    const Quarter high_table = vld1q_u8(shuffle.of_high_nibble.data());
    const auto by_nibbles = [=](Quarter quarter) {
      const Quarter low = vqtbl1q_u8(low_table, vandq_u8(quarter, vdupq_n_u8(0x0f)));
      return vorrq_u8(low, vqtbl1q_u8(high_table, vshrq_n_u8(quarter, 4)));
    };
    return by_quarters(by_nibbles, plane);
  }

  [[gnu::always_inline]] static Plane shuffled(Plane plane, const PlaneShuffle& shuffle) {
    return picked({{plane.words_01, plane.words_23, plane.words_45, plane.words_67}}, load(&shuffle.sources));
  }

  [[gnu::always_inline]] static Plane expand(std::uint64_t mask, const std::uint8_t* bytes) {
    static constexpr PlaneBits own_words{{0, each_byte, 2 * each_byte, 3 * each_byte, 4 * each_byte,
                                          5 * each_byte, 6 * each_byte, 7 * each_byte}};
    return picked(vld1q_u8_x4(bytes), packed_places(mask, twice(own_bits), load(&own_words)));
  }

  [[gnu::always_inline]] static Plane expand_shuffled(std::uint64_t mask, const std::uint8_t* bytes,
                                                      const BitShuffle& of_bits, const ByteShuffle& of_bytes,
                                                      const WordShuffle& of_words) {
    const Plane places = packed_places(mask, twice(of_bytes.source_bits), load(&of_words.sources));
    const Plane plane = picked(vld1q_u8_x4(bytes), places);
    return of_bits.needed ? shuffled(plane, of_bits) : plane;
  }

  [[gnu::always_inline]] static void keep(std::uint64_t mask, Plane plane, std::uint8_t* bytes) {
    const std::uint64_t starts = word_starts(mask);
    // In ascending order, since each word overwrites what the one before left past its end.
    const auto keep_two = [=](std::size_t word, Quarter quarter) {
      const auto shuffle = [=](std::size_t index) {
        return vcreate_u8(squeezing_shuffles[mask >> (8 * index) & 0xffU]);
      };
      const auto place = [=](std::size_t index) { return bytes + (starts >> (8 * index) & 0xffU); };
      vst1_u8(place(word), vqtbl1_u8(quarter, shuffle(word)));
      vst1_u8(place(word + 1), vqtbl1_u8(quarter, vadd_u8(shuffle(word + 1), vdup_n_u8(8))));
    };
    keep_two(0, plane.words_01);
    keep_two(2, plane.words_23);
    keep_two(4, plane.words_45);
    keep_two(6, plane.words_67);
  }

  [[gnu::always_inline]] static std::uint64_t squeeze(Plane plane, std::uint8_t* bytes) {
    const std::uint64_t mask = non_zero_bytes(plane);
    keep(mask, plane, bytes);
    return mask;
  }

  /// Each unzipping rotates the six bits of a byte's index by one.
  static Plane transposed(Plane plane) { return unzipped(unzipped(unzipped(plane))); }

 private:
  static constexpr std::uint64_t each_byte = 0x0101010101010101;
  /// In each byte of a word, the bit that stands for it in the word's mask.
  static constexpr std::uint64_t own_bits = 0x8040201008040201;

  template <class Operation, class... Planes>
  [[gnu::always_inline]] static Plane by_quarters(Operation operation, Planes... planes) {
    return {operation(planes.words_01...), operation(planes.words_23...), operation(planes.words_45...),
            operation(planes.words_67...)};
  }

  static Quarter twice(std::uint64_t word) { return vreinterpretq_u8_u64(vdupq_n_u64(word)); }

  /// An index past the table's 64 bytes picks a zero.
  [[gnu::always_inline]] static Plane picked(uint8x16x4_t table, Plane indices) {
    return {vqtbl4q_u8(table, indices.words_01), vqtbl4q_u8(table, indices.words_23),
            vqtbl4q_u8(table, indices.words_45), vqtbl4q_u8(table, indices.words_67)};
  }

  /// In each byte, how many packed bytes come before that word's.
  static std::uint64_t word_starts(std::uint64_t mask) {
    return vget_lane_u64(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(mask))), 0) * (each_byte << 8);
  }

  /// For each byte, where its source lies among the packed bytes, or 255 if the mask leaves that out.
  [[gnu::always_inline]] static Plane packed_places(std::uint64_t mask, Quarter source_bits,
                                                    Plane source_words) {
    const Quarter masks = twice(mask);
    const Quarter starts = twice(word_starts(mask));
    const Quarter lower_bits = vsubq_u8(source_bits, vdupq_n_u8(1));
    const auto places = [=](Quarter words) {
      const Quarter word_masks = vqtbl1q_u8(masks, words);
      const Quarter place = vaddq_u8(vqtbl1q_u8(starts, words), vcntq_u8(vandq_u8(word_masks, lower_bits)));
      return vornq_u8(place, vtstq_u8(word_masks, source_bits));
    };
    return by_quarters(places, source_words);
  }

  /// Three rounds of pairwise sums add up the bits of each word's mask.
  static std::uint64_t non_zero_bytes(Plane plane) {
    const Plane non_zero = by_quarters([](Quarter quarter) { return vtstq_u8(quarter, quarter); }, plane);
    const Plane bits = non_zero & repeated(own_bits);
    const Quarter fours =
        vpaddq_u8(vpaddq_u8(bits.words_01, bits.words_23), vpaddq_u8(bits.words_45, bits.words_67));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
  }

  /// The even bytes, then the odd ones.
  static Plane unzipped(Plane plane) {
    return {vuzp1q_u8(plane.words_01, plane.words_23), vuzp1q_u8(plane.words_45, plane.words_67),
            vuzp2q_u8(plane.words_01, plane.words_23), vuzp2q_u8(plane.words_45, plane.words_67)};
  }
};

}  // namespace tilecensus

#endif
