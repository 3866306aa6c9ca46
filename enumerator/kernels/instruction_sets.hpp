// The list of instruction sets.
//
// A new one needs its entry here and its name in `Kernel`. Its code is a header in isa/, and a file
// kernel_NAME.cpp in this folder and in codec/, each of which compiles the loops for it.
#pragma once

#include <string_view>
#include <tuple>
#include <vector>

#include "tilecensus/kernel.hpp"

namespace tilecensus {

#if defined(__x86_64__)
inline constexpr bool is_x86 = true;
// The compiler's check also asks whether the system saves the wide registers.
#define TILECENSUS_X86_HAS(feature) (__builtin_cpu_supports(feature) != 0)
#else
inline constexpr bool is_x86 = false;
#define TILECENSUS_X86_HAS(feature) false
#endif

#if defined(__aarch64__)
inline constexpr bool is_arm = true;
#else
inline constexpr bool is_arm = false;
#endif

struct KernelTraits {
  Kernel kernel;
  std::string_view name;
  std::string_view needs;
  bool (*runs_here)();
};

/// `IsBuilt` says whether this architecture has the code at all.
template <class Isa, bool IsBuilt>
struct InstructionSet : KernelTraits {};

struct Avx512;
struct Avx2;
struct Neon;
struct Portable;

inline bool cpu_has_avx2() {
  return TILECENSUS_X86_HAS("avx2") && TILECENSUS_X86_HAS("bmi") && TILECENSUS_X86_HAS("bmi2") &&
         TILECENSUS_X86_HAS("popcnt");
}

inline bool cpu_has_avx512() {
  return cpu_has_avx2() && TILECENSUS_X86_HAS("avx512f") && TILECENSUS_X86_HAS("avx512bw") &&
         TILECENSUS_X86_HAS("avx512vbmi") && TILECENSUS_X86_HAS("avx512vbmi2") &&
         TILECENSUS_X86_HAS("avx512vpopcntdq") && TILECENSUS_X86_HAS("gfni");
}

/// AMD's CPUs before Zen 3, and Hygon's, have `pext` and `pdep`, but take up to 300 cycles for one.
constexpr bool has_slow_pext(std::string_view vendor, unsigned signature) {
  constexpr unsigned family_of_zen_3 = 0x19;
  const unsigned family = (signature >> 8U & 0xfU) + (signature >> 20U & 0xffU);
  return vendor == "HygonGenuine" || (vendor == "AuthenticAMD" && family < family_of_zen_3);
}

/// The same, from this CPU's CPUID leaves 0 and 1.
bool cpu_has_slow_pext();

/// Fastest first.
inline constexpr std::tuple instruction_sets{
    InstructionSet<Avx512, is_x86>{
        {Kernel::avx512, "avx512", "AVX-512 with BW, VBMI, VBMI2, VPOPCNTDQ and GFNI", cpu_has_avx512}},
    InstructionSet<Avx2, is_x86>{{Kernel::avx2, "avx2", "AVX2 and BMI2", cpu_has_avx2}},
    InstructionSet<Neon, is_arm>{{Kernel::neon, "neon", "the NEON of 64-bit Arm", [] { return is_arm; }}},
    InstructionSet<Portable, true>{{Kernel::portable, "portable", "nothing", [] { return true; }}},
};

/// The same, as one type.
std::vector<KernelTraits> all_kernels();

/// The kernels that this CPU can run, fastest first.
std::vector<Kernel> supported_kernels();

/// Returns what the template `make` gives for the instruction set that `wanted` means on this CPU.
template <class Result, class Make>
Result for_instruction_set(Kernel wanted, const Make& make) {
  const Kernel kernel = resolve_kernel(wanted);
  Result result;
  const auto make_if_chosen = [&]<class Isa, bool IsBuilt>(const InstructionSet<Isa, IsBuilt>& set) {
    if constexpr (IsBuilt) {
      if (set.kernel == kernel) {
        result = make.template operator()<Isa>();
      }
    }
  };
  std::apply([&](const auto&... sets) { (make_if_chosen(sets), ...); }, instruction_sets);
  return result;
}

}  // namespace tilecensus
