#include "enumerator/blocks/isa/avx512.hpp"
#include "enumerator/codec/codec_kernels.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX512
#include "enumerator/codec/piles/byte_loops.hpp"
#include "enumerator/codec/votes/bit_pieces_avx512.hpp"
#include "enumerator/codec/votes/vote_loops.hpp"
template class tilecensus::ByteLoops<tilecensus::Avx512>;
template class tilecensus::VoteLoops<tilecensus::Avx512>;
TILECENSUS_END_TARGET

tilecensus::CodecKernels tilecensus::make_avx512_codec_kernels(const BlockShape& shape) {
  return {std::make_unique<ByteLoops<Avx512>>(shape), std::make_unique<VoteLoops<Avx512>>(shape)};
}

#endif
