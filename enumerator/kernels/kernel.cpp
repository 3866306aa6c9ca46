#include "tilecensus/kernel.hpp"

#include <fmt/format.h>

#include <array>

#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/kernels/vector_kernel.hpp"
#include "tilecensus/errors.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace tilecensus {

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
  return std::apply([](const auto&... sets) { return std::vector<KernelTraits>{sets...}; }, instruction_sets);
}

std::vector<Kernel> supported_kernels() {
  std::vector<Kernel> kernels;
  for (const KernelTraits& traits : all_kernels()) {
    if (traits.runs_here()) {
      kernels.push_back(traits.kernel);
    }
  }
  return kernels;
}

Kernel resolve_kernel(Kernel wanted) {
  for (const KernelTraits& traits : all_kernels()) {
    if (traits.kernel == wanted && !traits.runs_here()) {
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

std::unique_ptr<VectorKernel> make_vector_kernel(Kernel wanted, const BlockShape& shape) {
  return for_instruction_set<std::unique_ptr<VectorKernel>>(
      wanted, [&]<class Isa>() { return vector_kernel_for<Isa>(shape); });
}

}  // namespace tilecensus
