// All that kernel_loops.hpp needs. A kernel includes this before it changes the instruction set, so that
// shared inline functions stay compiled for the baseline CPU, whichever copy the linker keeps.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include "enumerator/blocks/vector_kernel.hpp"

namespace tilecensus {

/// Exchanges each of `lower_bits` with the bit `distance` above it.
struct BitSwap {
  int distance;
  std::uint64_t lower_bits;
};

/// Transposes a word as an 8x8 matrix: single bits across the diagonal, then 2x2 squares, then 4x4.
inline constexpr std::array<BitSwap, 3> transposing_swaps{
    {{7, 0x00aa00aa00aa00aaU}, {14, 0x0000cccc0000ccccU}, {28, 0x00000000f0f0f0f0U}}};

}  // namespace tilecensus
