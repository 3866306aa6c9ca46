#include "enumerator/layout/cache_plan.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tilecensus {
namespace {

/// First fit, which keeps to low addresses, so that a small depth touches little memory.
class FreeRanges {
 public:
  explicit FreeRanges(std::uint64_t capacity) : ranges_{{0, capacity}} {}

  std::optional<std::uint64_t> take(std::uint64_t size) {
    const auto range = std::ranges::find_if(ranges_, [&](const Range& free) { return free.size >= size; });
    if (range == ranges_.end()) {
      return std::nullopt;
    }
    const std::uint64_t offset = range->offset;
    *range = {offset + size, range->size - size};
    if (range->size == 0) {
      ranges_.erase(range);
    }
    return offset;
  }

  void give_back(std::uint64_t offset, std::uint64_t size) {
    auto range =
        ranges_.insert(std::ranges::upper_bound(ranges_, offset, {}, &Range::offset), {offset, size});
    join_next(range);
    if (range != ranges_.begin()) {
      join_next(range - 1);
    }
  }

 private:
  struct Range {
    std::uint64_t offset;
    std::uint64_t size;
  };

  void join_next(std::vector<Range>::iterator range) {
    const auto next = range + 1;
    if (next != ranges_.end() && range->offset + range->size == next->offset) {
      range->size += next->size;
      ranges_.erase(next);
    }
  }

  std::vector<Range> ranges_;  ///< in ascending order
};

class CacheSimulation {
 public:
  CacheSimulation(std::span<const std::vector<std::size_t>> needs, std::span<const std::uint64_t> sizes,
                  std::uint64_t capacity)
      : needs_(needs), sizes_(sizes), inputs_(sizes.size()), free_(capacity) {
    for (std::size_t task = needs.size(); task-- > 0;) {
      for (const std::size_t input : needs[task]) {
        inputs_[input].readers_to_come.push_back(task);
      }
    }
  }

  /// Without `reuse`, nothing outlives its task, and so memory cannot fragment.
  std::optional<CachePlan> run(std::size_t window, bool reuse) {
    CachePlan plan{window, std::vector<std::vector<CacheLoad>>(needs_.size())};
    for (std::size_t task = 0; task < needs_.size(); ++task) {
      if (task >= window) {
        for (const std::size_t input : needs_[task - window]) {
          unpin(input, reuse);
        }
      }
      for (const std::size_t input : needs_[task]) {
        pin(input);
      }
      for (const std::size_t input : needs_[task]) {
        if (!inputs_[input].offset && !load(input, plan.loads[task])) {
          return std::nullopt;
        }
      }
    }
    return plan;
  }

 private:
  struct Input {
    std::vector<std::size_t> readers_to_come;  ///< the next is at the back
    std::size_t pins = 0;
    std::optional<std::uint64_t> offset;
  };

  void pin(std::size_t input) {
    idle_.erase({inputs_[input].readers_to_come.back(), input});
    inputs_[input].readers_to_come.pop_back();
    ++inputs_[input].pins;
  }

  void unpin(std::size_t input, bool reuse) {
    if (--inputs_[input].pins > 0) {
      return;
    }
    if (reuse && !inputs_[input].readers_to_come.empty()) {
      idle_.emplace(inputs_[input].readers_to_come.back(), input);
    } else {
      drop(input);
    }
  }

  void drop(std::size_t input) {
    free_.give_back(std::exchange(inputs_[input].offset, std::nullopt).value_or(0), sizes_[input]);
  }

  bool load(std::size_t input, std::vector<CacheLoad>& loads) {
    std::optional<std::uint64_t> offset = free_.take(sizes_[input]);
    while (!offset && !idle_.empty()) {
      drop(idle_.extract(std::prev(idle_.end())).value().second);
      offset = free_.take(sizes_[input]);
    }
    if (offset) {
      inputs_[input].offset = offset;
      loads.push_back({input, *offset});
    }
    return offset.has_value();
  }

  std::span<const std::vector<std::size_t>> needs_;
  std::span<const std::uint64_t> sizes_;
  std::vector<Input> inputs_;
  FreeRanges free_;
  std::set<std::pair<std::size_t, std::size_t>> idle_;  ///< held but not pinned: (next reader, input)
};

}  // namespace

std::optional<CachePlan> plan_cache(std::span<const std::vector<std::size_t>> needs,
                                    std::span<const std::uint64_t> sizes, std::uint64_t capacity,
                                    std::size_t widest_window) {
  for (std::size_t window = widest_window; window > 0; window = window * 3 / 4) {
    if (auto plan = CacheSimulation(needs, sizes, capacity).run(window, true)) {
      return plan;
    }
  }
  return CacheSimulation(needs, sizes, capacity).run(1, false);
}

}  // namespace tilecensus
