#include "enumerator/blocks/vector_kernel.hpp"

#include <algorithm>

#include "tilecensus/errors.hpp"

namespace tilecensus {

std::vector<Kernel> supported_kernels() {
  std::vector<Kernel> kernels;
#if defined(__x86_64__)
  // The compiler's check also asks whether the system saves the wide registers.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
                      __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("gfni");
  if (avx2 && avx512) {
    kernels.push_back(Kernel::avx512);
  }
  if (avx2) {
    kernels.push_back(Kernel::avx2);
  }
#endif
  kernels.push_back(Kernel::portable);
  return kernels;
}

Kernel resolve_kernel(Kernel wanted) {
  const std::vector<Kernel> kernels = supported_kernels();
  if (wanted == Kernel::automatic) {
    return kernels.front();
  }
  if (std::ranges::find(kernels, wanted) == kernels.end()) {
    throw InputError(wanted == Kernel::avx512
                         ? "this CPU cannot run the avx512 kernel, which needs AVX-512 with BW, VBMI, VBMI2, "
                           "VPOPCNTDQ and GFNI"
                         : "this CPU cannot run the avx2 kernel, which needs AVX2 and BMI2");
  }
  return wanted;
}

std::unique_ptr<VectorKernel> make_vector_kernel(Kernel wanted, const BlockShape& shape) {
  [[maybe_unused]] const Kernel kernel = resolve_kernel(wanted);
#if defined(__x86_64__)
  if (kernel == Kernel::avx512) {
    return make_avx512_kernel(shape);
  }
  if (kernel == Kernel::avx2) {
    return make_avx2_kernel(shape);
  }
#endif
  return make_portable_kernel(shape);
}

}  // namespace tilecensus
