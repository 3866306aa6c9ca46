// All that kernel_loops.hpp needs. A kernel includes this before it changes the instruction set, so that
// shared inline functions stay compiled for the baseline CPU, whichever copy the linker keeps.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include "enumerator/blocks/vector_kernel.hpp"
