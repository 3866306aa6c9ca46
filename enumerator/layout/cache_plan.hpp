// Decides, before a depth starts, where each decoded input lies in memory and for how long.
//
// The order of the tasks and the sizes of their inputs are known, so the cache needs no locks and no guesses:
// when memory runs out, the input that is needed again latest makes way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tilecensus {

struct CacheLoad {
  std::size_t input = 0;
  std::uint64_t offset = 0;
};

struct CachePlan {
  /// Task t may start to load once task t - window and all before it have ended.
  std::size_t window = 0;
  /// By task, what it decodes. Earlier tasks have loaded its other inputs.
  std::vector<std::vector<CacheLoad>> loads;
};

/// `needs` lists each task's inputs, as indices of `sizes`. The window is narrowed until the plan fits.
/// Nothing if the inputs of one task exceed the capacity.
std::optional<CachePlan> plan_cache(std::span<const std::vector<std::size_t>> needs,
                                    std::span<const std::uint64_t> sizes, std::uint64_t capacity,
                                    std::size_t widest_window);

}  // namespace tilecensus
