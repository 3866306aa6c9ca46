#include "enumerator/blocks/isa/avx2.hpp"
#include "enumerator/codec/codec_kernels.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX2
#include "enumerator/codec/piles/byte_loops.hpp"
#include "enumerator/codec/votes/vote_loops.hpp"
template class tilecensus::ByteLoops<tilecensus::Avx2>;
template class tilecensus::VoteLoops<tilecensus::Avx2>;
TILECENSUS_END_TARGET

tilecensus::CodecKernels tilecensus::make_avx2_codec_kernels(const BlockShape& shape) {
  return {std::make_unique<ByteLoops<Avx2>>(shape), std::make_unique<VoteLoops<Avx2>>(shape)};
}

#endif
