#include "enumerator/codec/codec_kernels.hpp"
#include "enumerator/kernels/isa/avx2.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX2
#include "enumerator/codec/codec_loops.hpp"

namespace tilecensus {
template class ByteLoops<Avx2>;
template class VoteLoops<Avx2>;
template class VoteLoops<Avx2WithoutPext>;
template CodecKernels codec_kernels_for<Avx2>(const BlockShape&, bool);
}  // namespace tilecensus
TILECENSUS_END_TARGET

#endif
