// A plane's misses of one grade are eight pieces of a bit stream: for each word, as many bits as the grade's
// mask has ones there. These loops cut a stream into such pieces, and join them again.
#pragma once

#include "enumerator/kernels/bit_streams.hpp"
#include "enumerator/kernels/isa/isa.hpp"

namespace tilecensus {

/// A word at a time. kernel_avx512.cpp has the twin that takes a plane at a time.
template <class Isa>
struct BitPieces {
  /// A piece may have other bits above its own.
  [[gnu::always_inline]] static void read(BitReader& reader, const PlaneBits& masks, PlaneBits& pieces) {
#pragma GCC unroll 8
    for (std::size_t word = 0; word < plane_words; ++word) {
      pieces.words[word] = reader.take(std::popcount(masks.words[word]));
    }
  }

  static void write(BitWriter& writer, const BlockBits& pieces, const BlockBits& masks, std::size_t planes) {
    BitWriter own = writer;  // Its bytes cannot alias a copy.
    for (std::size_t plane = 0; plane < planes; ++plane) {
#pragma GCC unroll 8
      for (std::size_t word = 0; word < plane_words; ++word) {
        own.put(pieces[plane].words[word], std::popcount(masks[plane].words[word]));
      }
    }
    writer = own;
  }
};

}  // namespace tilecensus
