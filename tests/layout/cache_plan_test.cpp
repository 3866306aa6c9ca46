#include "enumerator/layout/cache_plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

namespace tilecensus {
namespace {

using Needs = std::vector<std::vector<std::size_t>>;

/// Replays a plan with every load as early as the window allows, and counts the loads.
std::size_t replay(const CachePlan& plan, const Needs& needs, const std::vector<std::uint64_t>& sizes,
                   std::uint64_t capacity) {
  std::map<std::size_t, std::uint64_t> held;
  std::size_t loads = 0;
  for (std::size_t task = 0; task < needs.size(); ++task) {
    std::set<std::size_t> in_use;
    for (std::size_t other = task - std::min(task, plan.window - 1); other < task; ++other) {
      in_use.insert(needs[other].begin(), needs[other].end());
    }
    for (const CacheLoad& load : plan.loads[task]) {
      EXPECT_LE(load.offset + sizes[load.input], capacity);
      EXPECT_FALSE(in_use.contains(load.input));
      std::erase_if(held, [&](const auto& other) {
        return other.second < load.offset + sizes[load.input] &&
               load.offset < other.second + sizes[other.first];
      });
      held[load.input] = load.offset;
      ++loads;
    }
    in_use.insert(needs[task].begin(), needs[task].end());
    for (const std::size_t input : in_use) {
      EXPECT_TRUE(held.contains(input)) << "task " << task;
    }
  }
  return loads;
}

TEST(CachePlan, HoldsEveryInputWhileItIsUsedAtAnyCapacity) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::uint64_t> sizes(30);
    std::ranges::generate(sizes, [&] { return 1 + random() % 100; });
    Needs needs(40);
    std::set<std::size_t> all_inputs;
    std::uint64_t least = 0;
    for (std::vector<std::size_t>& inputs : needs) {
      inputs.resize(random() % 5);
      std::ranges::generate(inputs, [&] { return random() % sizes.size(); });
      all_inputs.insert(inputs.begin(), inputs.end());
      std::uint64_t bytes = 0;
      for (const std::size_t input : std::set(inputs.begin(), inputs.end())) {
        bytes += sizes[input];
      }
      least = std::max(least, bytes);
    }
    EXPECT_FALSE(plan_cache(needs, sizes, least - 1, 8));
    for (const std::uint64_t capacity : {least, 2 * least, 4 * least}) {
      replay(plan_cache(needs, sizes, capacity, 8).value(), needs, sizes, capacity);
    }
    const std::uint64_t ample = std::reduce(sizes.begin(), sizes.end());
    const CachePlan plan = plan_cache(needs, sizes, ample, 8).value();
    EXPECT_EQ(plan.window, 8U);
    EXPECT_EQ(replay(plan, needs, sizes, ample), all_inputs.size());
  }
}

TEST(CachePlan, TheInputThatIsNeededLatestMakesWay) {
  const Needs needs{{0}, {1}, {2}, {0}, {1}};
  const CachePlan plan = plan_cache(needs, std::vector<std::uint64_t>{10, 10, 10}, 20, 1).value();
  EXPECT_TRUE(plan.loads[3].empty());
  EXPECT_EQ(plan.loads[4].size(), 1U);
}

}  // namespace
}  // namespace tilecensus
