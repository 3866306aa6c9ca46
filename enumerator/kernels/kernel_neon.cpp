#if defined(__aarch64__)

#include "enumerator/kernels/all_loops.hpp"
#include "enumerator/kernels/isa/neon.hpp"

namespace tilecensus {

template KernelSet kernels_for<Neon>(const BlockShape&);

}  // namespace tilecensus

#endif
