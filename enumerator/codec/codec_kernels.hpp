#pragma once

#include <memory>

#include "enumerator/codec/piles/byte_kernel.hpp"
#include "enumerator/codec/votes/vote_kernel.hpp"

namespace tilecensus {

/// The codecs' inner loops on one instruction set. All sets give the same bytes.
struct CodecKernels {
  std::unique_ptr<const ByteKernel> bytes;
  std::unique_ptr<const VoteKernel> votes;
};

/// Each kernel_NAME.cpp compiles this for its own instruction set.
template <class Isa>
CodecKernels codec_kernels_for(const BlockShape& shape, bool avoid_pext);

}  // namespace tilecensus
