#include "enumerator/codec/codec_kernels.hpp"

#include "enumerator/blocks/vector_kernel.hpp"

namespace tilecensus {

CodecKernels make_codec_kernels(Kernel wanted, const BlockShape& shape) {
  [[maybe_unused]] const Kernel kernel = resolve_kernel(wanted);
#if defined(__x86_64__)
  if (kernel == Kernel::avx512) {
    return make_avx512_codec_kernels(shape);
  }
  if (kernel == Kernel::avx2) {
    return make_avx2_codec_kernels(shape);
  }
#endif
  return make_portable_codec_kernels(shape);
}

}  // namespace tilecensus
