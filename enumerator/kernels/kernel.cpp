#include "tilecensus/kernel.hpp"

#include <fmt/format.h>

#include <array>

#include "enumerator/kernels/instruction_sets.hpp"
#include "tilecensus/errors.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
// The compiler's check also asks whether the system saves the wide registers.
#define TILECENSUS_X86_HAS(feature) (__builtin_cpu_supports(feature) != 0)
#else
#define TILECENSUS_X86_HAS(feature) false
#endif

namespace tilecensus {

struct Avx512;
struct Avx2;
struct Avx2WithoutPext;
struct Neon;
struct Portable;

bool cpu_has_slow_pext() {
#if defined(__x86_64__)
  std::array<unsigned, 3> vendor{};
  unsigned signature = 0;
  unsigned unused = 0;
  __get_cpuid(0, &unused, vendor.data(), &vendor[2], &vendor[1]);
  __get_cpuid(1, &signature, &unused, &unused, &unused);
  return has_slow_pext({reinterpret_cast<const char*>(vendor.data()), sizeof vendor}, signature);
#else
  return false;
#endif
}

std::vector<KernelTraits> all_kernels() {
  const bool has_avx2 = TILECENSUS_X86_HAS("avx2") && TILECENSUS_X86_HAS("bmi") &&
                        TILECENSUS_X86_HAS("bmi2") && TILECENSUS_X86_HAS("popcnt");
  const bool has_avx512 = has_avx2 && TILECENSUS_X86_HAS("avx512f") && TILECENSUS_X86_HAS("avx512bw") &&
                          TILECENSUS_X86_HAS("avx512vbmi") && TILECENSUS_X86_HAS("avx512vbmi2") &&
                          TILECENSUS_X86_HAS("avx512vpopcntdq") && TILECENSUS_X86_HAS("gfni");
#if defined(__aarch64__)
  const bool has_neon = true;
#else
  const bool has_neon = false;
#endif
  return {{Kernel::avx512, "avx512", "AVX-512 with BW, VBMI, VBMI2, VPOPCNTDQ and GFNI", has_avx512},
          {Kernel::avx2, "avx2", "AVX2 and BMI2", has_avx2},
          {Kernel::neon, "neon", "the NEON of 64-bit Arm", has_neon},
          {Kernel::portable, "portable", "nothing", true}};
}

std::vector<Kernel> supported_kernels() {
  std::vector<Kernel> kernels;
  for (const KernelTraits& traits : all_kernels()) {
    if (traits.runs_here) {
      kernels.push_back(traits.kernel);
    }
  }
  return kernels;
}

Kernel resolve_kernel(Kernel wanted) {
  for (const KernelTraits& traits : all_kernels()) {
    if (traits.kernel == wanted && !traits.runs_here) {
      throw InputError(
          fmt::format("this CPU cannot run the {} kernel, which needs {}", traits.name, traits.needs));
    }
  }
  return wanted == Kernel::automatic ? supported_kernels().front() : wanted;
}

std::string to_string(Kernel kernel) {
  for (const KernelTraits& traits : all_kernels()) {
    if (traits.kernel == kernel) {
      return std::string(traits.name);
    }
  }
  return "auto";
}

Kernel parse_kernel(std::string_view name) {
  std::string names = to_string(Kernel::automatic);
  if (name == names) {
    return Kernel::automatic;
  }
  for (const KernelTraits& traits : all_kernels()) {
    if (name == traits.name) {
      return traits.kernel;
    }
    names += fmt::format(", {}", traits.name);
  }
  throw InputError(fmt::format("the kernel must be one of {}, not '{}'", names, name));
}

KernelSet make_kernels(Kernel wanted, const BlockShape& shape, [[maybe_unused]] bool avoid_pext) {
  switch (resolve_kernel(wanted)) {
#if defined(__x86_64__)
    case Kernel::avx512:
      return kernels_for<Avx512>(shape);
    case Kernel::avx2:
      return avoid_pext ? kernels_for<Avx2, Avx2WithoutPext>(shape) : kernels_for<Avx2>(shape);
#elif defined(__aarch64__)
    case Kernel::neon:
      return kernels_for<Neon>(shape);
#endif
    default:
      return kernels_for<Portable>(shape);
  }
}

}  // namespace tilecensus
