#include "enumerator/codec/codec_kernels.hpp"
#include "enumerator/kernels/isa/avx512.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX512
#include "enumerator/codec/votes/bit_pieces_avx512.hpp"
// The loops must follow that.
#include "enumerator/codec/codec_loops.hpp"

namespace tilecensus {
template class ByteLoops<Avx512>;
template class VoteLoops<Avx512>;
template CodecKernels codec_kernels_for<Avx512>(const BlockShape&, bool);
}  // namespace tilecensus
TILECENSUS_END_TARGET

#endif
