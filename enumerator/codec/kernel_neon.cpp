#if defined(__aarch64__)

#include "enumerator/codec/codec_loops.hpp"
#include "enumerator/kernels/isa/neon.hpp"

namespace tilecensus {

template CodecKernels codec_kernels_for<Neon>(const BlockShape&, bool);

}  // namespace tilecensus

#endif
