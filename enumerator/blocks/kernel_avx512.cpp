#include "enumerator/blocks/isa/avx512.hpp"
#include "enumerator/blocks/vector_kernel.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX512
#include "enumerator/blocks/kernel_loops.hpp"
template class tilecensus::KernelLoops<tilecensus::Avx512>;
TILECENSUS_END_TARGET

std::unique_ptr<tilecensus::VectorKernel> tilecensus::make_avx512_kernel(const BlockShape& shape) {
  return std::make_unique<KernelLoops<Avx512>>(shape);
}

#endif
