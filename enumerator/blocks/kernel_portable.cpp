#include "enumerator/blocks/isa/portable.hpp"
#include "enumerator/blocks/kernel_loops.hpp"

std::unique_ptr<tilecensus::VectorKernel> tilecensus::make_portable_kernel(const BlockShape& shape) {
  return std::make_unique<KernelLoops<Portable>>(shape);
}
