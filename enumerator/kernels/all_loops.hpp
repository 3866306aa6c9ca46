// Each kernel_NAME.cpp compiles this for its own instruction set.
#pragma once

#include "enumerator/kernels/byte_loops.hpp"
#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/kernels/kernel_loops.hpp"
#include "enumerator/kernels/vote_loops.hpp"

namespace tilecensus {

template <class Isa, class VoteIsa>
KernelSet kernels_for(const BlockShape& shape) {
  return {std::make_unique<KernelLoops<Isa>>(shape), std::make_unique<ByteLoops<Isa>>(shape),
          std::make_unique<VoteLoops<VoteIsa>>(shape)};
}

}  // namespace tilecensus
