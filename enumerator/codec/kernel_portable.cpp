#include "enumerator/blocks/isa/portable.hpp"
#include "enumerator/codec/codec_kernels.hpp"
#include "enumerator/codec/piles/byte_loops.hpp"
#include "enumerator/codec/votes/vote_loops.hpp"

tilecensus::CodecKernels tilecensus::make_portable_codec_kernels(const BlockShape& shape) {
  return {std::make_unique<ByteLoops<Portable>>(shape), std::make_unique<VoteLoops<Portable>>(shape)};
}
