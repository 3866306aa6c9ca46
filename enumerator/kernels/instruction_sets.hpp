// The inner loops are compiled once for each instruction set. A new set needs its name in `Kernel`, a header
// in isa/, a file kernel_NAME.cpp that compiles the loops for it, and a row and a case in kernel.cpp.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "enumerator/kernels/byte_kernel.hpp"
#include "enumerator/kernels/vector_kernel.hpp"
#include "enumerator/kernels/vote_kernel.hpp"
#include "tilecensus/kernel.hpp"

namespace tilecensus {

struct KernelTraits {
  Kernel kernel;
  std::string_view name;
  std::string_view needs;
  bool runs_here;
};

/// Fastest first.
std::vector<KernelTraits> all_kernels();
/// Those that this CPU can run.
std::vector<Kernel> supported_kernels();

/// AMD's CPUs before Zen 3, and Hygon's, have `pext` and `pdep`, but take up to 300 cycles for one.
constexpr bool has_slow_pext(std::string_view vendor, unsigned signature) {
  constexpr unsigned family_of_zen_3 = 0x19;
  const unsigned family = (signature >> 8U & 0xfU) + (signature >> 20U & 0xffU);
  return vendor == "HygonGenuine" || (vendor == "AuthenticAMD" && family < family_of_zen_3);
}

/// The same, from this CPU's CPUID leaves 0 and 1.
bool cpu_has_slow_pext();

/// All inner loops, for one block shape on one instruction set. All sets give the same bytes.
struct KernelSet {
  std::unique_ptr<const VectorKernel> kernel;
  std::unique_ptr<const ByteKernel> byte_kernel;
  std::unique_ptr<const VoteKernel> vote_kernel;
};

template <class Isa, class VoteIsa = Isa>
KernelSet kernels_for(const BlockShape& shape);

/// For the instruction set that `wanted` means on this CPU.
KernelSet make_kernels(Kernel wanted, const BlockShape& shape, bool avoid_pext = cpu_has_slow_pext());

}  // namespace tilecensus
