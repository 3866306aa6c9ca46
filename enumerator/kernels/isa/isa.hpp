// Inner loops are written once, as templates over an instruction set `Isa`, which supplies:
//
//   Plane                              512 bits, with the operators | ^ & and ~
//   load store repeated(word)          a plane from and to memory, and one of eight equal words
//   majority(first, second, third)     the bits that at least two of them have
//   add_with_carry(digit, two planes)  adds two bits to each bit of `digit`, and returns the carries
//   carry_into(digit, carry, below)    flips `digit` where `carry` has left a zero in the digit below
//   BitShuffle ByteShuffle WordShuffle a LaneShuffle in the form that the instructions want
//   PlaneShuffle                       a shuffle of the bytes and one of the words, together
//   shuffled(plane, shuffle)           applies a BitShuffle or a PlaneShuffle
//   expand(mask, bytes)                puts bytes where the mask has ones, and zeros elsewhere
//   expand_shuffled(mask, bytes, ...)  the same, then a shuffle of each axis
//   transposed(plane)                  exchanges the byte and word axes
//   keep(mask, plane, bytes)           writes the bytes where the mask has ones
//   squeeze(plane, bytes)              writes the non-zero bytes and returns their mask
//   extract(word, mask)                the bits where the mask has ones, side by side
//   deposit(bits, mask)                the reverse. Both may take planes instead: see ExtractsFromPlanes
//   Tally                              counts the bits of planes
//
// Only those templates may stand between TILECENSUS_BEGIN_TARGET and TILECENSUS_END_TARGET. All that they
// include must come before, so that shared inline functions stay compiled for the baseline CPU, whichever
// copy the linker keeps.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include "enumerator/layout/block.hpp"

#define TILECENSUS_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define TILECENSUS_BEGIN_TARGET(features) \
  TILECENSUS_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TILECENSUS_END_TARGET TILECENSUS_PRAGMA(clang attribute pop)
#else
#define TILECENSUS_BEGIN_TARGET(features) \
  TILECENSUS_PRAGMA(GCC push_options) TILECENSUS_PRAGMA(GCC target(features))
#define TILECENSUS_END_TARGET TILECENSUS_PRAGMA(GCC pop_options)
#endif

namespace tilecensus {

/// Whether `extract` and `deposit` take all the words of a plane at once, each with its own mask.
template <class Isa>
concept ExtractsFromPlanes = requires(typename Isa::Plane plane) {
  Isa::extract(plane, plane);
};

/// A plane's mask for its first `count` bytes.
constexpr std::uint64_t first_bytes(std::size_t count) {
  return count < plane_bytes ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
}

/// For the sets that look up 16 bytes at a time: a BitShuffle as a table for each nibble.
struct NibbleShuffle {
  std::array<std::uint8_t, 16> of_low_nibble{};
  std::array<std::uint8_t, 16> of_high_nibble{};
  bool needed = false;

  void set(const LaneShuffle& shuffle) {
    for (unsigned nibble = 0; nibble < 16; ++nibble) {
      of_low_nibble[nibble] = shuffle.applied_to(nibble);
      of_high_nibble[nibble] = shuffle.applied_to(nibble << 4);
    }
    needed = !shuffle.keeps_lanes();
  }
};

/// A PlaneShuffle as the source of each byte.
struct alignas(plane_bytes) BytePermutation {
  std::array<std::uint8_t, plane_bytes> sources{};

  void set(const LaneShuffle& of_bytes, const LaneShuffle& of_words) {
    for (std::size_t byte = 0; byte < plane_bytes; ++byte) {
      sources[byte] = 8 * of_words.from[byte / 8] + of_bytes.from[byte % 8];
    }
  }
};

/// By an 8-bit mask, the indices of its ones: the byte shuffle that squeezes one word.
inline constexpr std::array<std::uint64_t, 256> squeezing_shuffles = [] {
  std::array<std::uint64_t, 256> shuffles{};
  for (unsigned mask = 0; mask < shuffles.size(); ++mask) {
    for (int bit = 7; bit >= 0; --bit) {
      if ((mask >> bit & 1U) != 0) {
        shuffles[mask] = shuffles[mask] << 8 | bit;
      }
    }
  }
  return shuffles;
}();

}  // namespace tilecensus
