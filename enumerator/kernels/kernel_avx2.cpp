#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/kernels/isa/avx2.hpp"

#if defined(__x86_64__)

TILECENSUS_BEGIN_AVX2
#include "enumerator/kernels/all_loops.hpp"

namespace tilecensus {
template class KernelLoops<Avx2>;
template class ByteLoops<Avx2>;
template class VoteLoops<Avx2>;
template class VoteLoops<Avx2WithoutPext>;
template KernelSet kernels_for<Avx2>(const BlockShape&);
template KernelSet kernels_for<Avx2, Avx2WithoutPext>(const BlockShape&);
}  // namespace tilecensus
TILECENSUS_END_TARGET

#endif
