#include "enumerator/search/slice_cache.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace tilecensus {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t bytes_of_a_slice = 10;

/// Nodes with these inputs, of which those without any are stored.
std::vector<PassNode> nodes_with_inputs(const std::vector<std::vector<NodeIndex>>& inputs) {
  std::vector<PassNode> nodes(inputs.size());
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    nodes[node].inputs = inputs[node];
    for (const NodeIndex input : inputs[node]) {
      nodes[input].readers.push_back(node);
    }
  }
  return nodes;
}

SliceCache::Claim claim_slices(SliceCache& cache, NodeIndex task, const std::vector<NodeIndex>& slices) {
  std::vector<SliceCache::Need> needs;
  needs.reserve(slices.size());
  for (const NodeIndex slice : slices) {
    needs.push_back({slice, bytes_of_a_slice});
  }
  return cache.claim(task, needs);
}

TEST(SliceCache, DropsTheStoredSliceThatIsNeededLatest) {
  const std::vector<PassNode> nodes = nodes_with_inputs({{}, {}, {}, {0, 1}, {2}, {1}, {0}});
  SliceCache cache(nodes, 3, 2 * bytes_of_a_slice);
  EXPECT_THAT(claim_slices(cache, 3, {0, 1}).placed, ElementsAre(0, 1));
  EXPECT_FALSE(claim_slices(cache, 4, {2}).is_granted) << "the inputs of a task under way must stay";
  cache.release(3, 0);

  EXPECT_THAT(claim_slices(cache, 4, {2}).placed, ElementsAre(2));
  EXPECT_FALSE(cache.holds(0));
  EXPECT_TRUE(cache.holds(1));
  cache.release(4, 0);
  EXPECT_FALSE(cache.holds(2)) << "it has no further reader";
}

TEST(SliceCache, AsksForAMiddleSliceToBeSpilledBeforeItIsDropped) {
  const std::vector<PassNode> nodes = nodes_with_inputs({{}, {}, {}, {0}, {1, 2}, {3}});
  SliceCache cache(nodes, 3, 2 * bytes_of_a_slice);
  ASSERT_TRUE(claim_slices(cache, 3, {0, 3}).is_granted);
  cache.release(3, bytes_of_a_slice);

  const SliceCache::Claim refused = claim_slices(cache, 4, {1, 2});
  EXPECT_FALSE(refused.is_granted);
  EXPECT_EQ(refused.to_spill, NodeIndex{3});
  EXPECT_TRUE(cache.holds(3));

  cache.end_spill(3);
  EXPECT_TRUE(claim_slices(cache, 4, {1, 2}).is_granted);
  EXPECT_FALSE(cache.holds(3));
}

TEST(SliceCache, MovesATasksOwnInputIfThatCutsTheFreeMemoryIntoPieces) {
  const std::vector<PassNode> nodes = nodes_with_inputs({{}, {}, {}, {0, 1}, {1, 2}});
  SliceCache cache(nodes, 3, 3 * bytes_of_a_slice);
  ASSERT_TRUE(claim_slices(cache, 3, {0, 1}).is_granted);
  cache.release(3, 0);
  ASSERT_EQ(cache.range(1).offset, bytes_of_a_slice);

  const std::vector<SliceCache::Need> needs{{1, bytes_of_a_slice}, {2, 2 * bytes_of_a_slice}};
  EXPECT_THAT(cache.claim(4, needs).placed, ElementsAre(1, 2));
}

}  // namespace
}  // namespace tilecensus
