#pragma once

#include <memory>

#include "enumerator/codec/piles/byte_kernel.hpp"
#include "enumerator/codec/votes/vote_kernel.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// The codecs' inner loops on one instruction set. All sets give the same bytes.
struct CodecKernels {
  std::unique_ptr<const ByteKernel> bytes;
  std::unique_ptr<const VoteKernel> votes;
};

CodecKernels make_codec_kernels(Kernel wanted, const BlockShape& shape);

// Each is compiled for its own instruction set. Call them through make_codec_kernels.
CodecKernels make_portable_codec_kernels(const BlockShape& shape);
CodecKernels make_avx2_codec_kernels(const BlockShape& shape);
CodecKernels make_avx512_codec_kernels(const BlockShape& shape);

}  // namespace tilecensus
