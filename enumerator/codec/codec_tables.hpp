#pragma once

#include <memory>

#include "enumerator/codec/codec_kernels.hpp"
#include "enumerator/codec/votes/turns.hpp"
#include "enumerator/kernels/vector_kernel.hpp"
#include "enumerator/layout/layout.hpp"

namespace tilecensus {

/// The kernels and tables that the codecs of all threads share. The layout must outlive them.
struct CodecTables {
  CodecTables(const Layout& of_layout, Kernel wanted, bool avoid_pext = cpu_has_slow_pext())
      : layout(of_layout),
        kernel(make_vector_kernel(wanted, layout.shape())),
        codec_kernels(for_instruction_set<CodecKernels>(
            wanted, [&]<class Isa>() { return codec_kernels_for<Isa>(of_layout.shape(), avoid_pext); })),
        turns(layout) {}

  const Layout& layout;
  std::unique_ptr<const VectorKernel> kernel;
  CodecKernels codec_kernels;
  Turns turns;
};

}  // namespace tilecensus
