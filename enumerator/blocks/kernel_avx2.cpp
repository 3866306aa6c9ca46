#include "enumerator/blocks/isa/avx2.hpp"
#include "enumerator/blocks/vector_kernel.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX2
#include "enumerator/blocks/kernel_loops.hpp"
template class tilecensus::KernelLoops<tilecensus::Avx2>;
TILECENSUS_END_TARGET

std::unique_ptr<tilecensus::VectorKernel> tilecensus::make_avx2_kernel(const BlockShape& shape) {
  return std::make_unique<KernelLoops<Avx2>>(shape);
}

#endif
