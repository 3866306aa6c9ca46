#include "enumerator/kernels/all_loops.hpp"
#include "enumerator/kernels/isa/portable.hpp"

namespace tilecensus {

template KernelSet kernels_for<Portable>(const BlockShape&);

}  // namespace tilecensus
