// All inner loops of the codecs. Each kernel_NAME.cpp compiles them for its own instruction set.
#pragma once

#include "enumerator/codec/codec_kernels.hpp"
#include "enumerator/codec/piles/byte_loops.hpp"
#include "enumerator/codec/votes/vote_loops.hpp"

namespace tilecensus {

template <class Isa>
CodecKernels codec_kernels_for(const BlockShape& shape, [[maybe_unused]] bool avoid_pext) {
  if constexpr (requires { typename Isa::WithoutPext; }) {
    if (avoid_pext) {
      return {std::make_unique<ByteLoops<Isa>>(shape),
              std::make_unique<VoteLoops<typename Isa::WithoutPext>>(shape)};
    }
  }
  return {std::make_unique<ByteLoops<Isa>>(shape), std::make_unique<VoteLoops<Isa>>(shape)};
}

}  // namespace tilecensus
