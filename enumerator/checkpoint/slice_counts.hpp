#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "enumerator/layout/slice_numbers.hpp"

namespace tilecensus {

struct SliceCount {
  SliceId slice{};
  std::uint64_t states = 0;
};

/// For each slice, its states in the latest finished ball of its colour.
struct SliceCounts {
  [[nodiscard]] std::uint64_t operator[](SliceId slice) const {
    const auto found = std::ranges::lower_bound(entries, slice, {}, &SliceCount::slice);
    return found != entries.end() && found->slice == slice ? found->states : 0;
  }

  /// In ascending order, without the empty slices.
  std::vector<SliceCount> entries;
};

}  // namespace tilecensus
