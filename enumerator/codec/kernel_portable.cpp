#include "enumerator/codec/codec_loops.hpp"
#include "enumerator/kernels/isa/portable.hpp"

namespace tilecensus {

template CodecKernels codec_kernels_for<Portable>(const BlockShape&, bool);

}  // namespace tilecensus
