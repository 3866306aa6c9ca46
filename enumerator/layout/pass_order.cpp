#include "enumerator/layout/pass_order.hpp"

#include <algorithm>
#include <utility>

#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

/// The slices of one step that are not empty, in ascending order, and their nodes once they have any.
struct StepSlices {
  [[nodiscard]] std::optional<NodeIndex>* find(SliceId slice) {
    const auto found = std::ranges::lower_bound(slices, slice);
    return found != slices.end() && *found == slice ? &nodes[found - slices.begin()] : nullptr;
  }

  std::vector<SliceId> slices;
  std::vector<std::optional<NodeIndex>> nodes = std::vector<std::optional<NodeIndex>>(slices.size());
};

/// Adds a node after those of its inputs.
// NOLINTNEXTLINE(misc-no-recursion): one level for each step
NodeIndex add_task(const Schedule& schedule, std::span<StepSlices> steps, PassNode task,
                   std::vector<PassNode>& nodes) {
  for (const SliceId slice : different_values(schedule.inputs(task.slice))) {
    if (std::optional<NodeIndex>* const input = steps[task.step - 1].find(slice)) {
      if (!*input) {
        *input = add_task(schedule, steps, {slice, task.step - 1}, nodes);
      }
      task.inputs.push_back(**input);
    }
  }
  const auto index = static_cast<NodeIndex>(nodes.size());
  for (const NodeIndex input : task.inputs) {
    nodes[input].readers.push_back(index);
  }
  nodes.push_back(std::move(task));
  return index;
}

}  // namespace

std::vector<PassNode> order_pass(const Schedule& schedule, std::span<const std::vector<SliceId>> stored,
                                 std::optional<SliceId> seed, const std::function<bool(SliceId)>& is_wanted) {
  std::vector<PassNode> nodes;
  std::vector<StepSlices> steps;
  std::vector<SliceId> reached;
  for (std::uint32_t step = 0; step + 1 < stored.size(); ++step) {
    reached.insert(reached.end(), stored[step].begin(), stored[step].end());
    StepSlices& latest = steps.emplace_back(StepSlices{different_values(reached)});
    for (const SliceId slice : stored[step]) {
      *latest.find(slice) = static_cast<NodeIndex>(nodes.size());
      nodes.push_back({slice, step});
    }
    reached.assign(step == 0 && seed ? 1 : 0, seed.value_or(SliceId{}));
    for (const SliceId slice : latest.slices) {
      const std::vector<SliceId> readers = schedule.inputs(slice);
      reached.insert(reached.end(), readers.begin(), readers.end());
    }
  }
  for (const SliceId slice : different_values(reached)) {
    if (is_wanted(slice) && !std::ranges::binary_search(stored.back(), slice)) {
      add_task(schedule, steps, {slice, static_cast<std::uint32_t>(steps.size())}, nodes);
    }
  }
  return nodes;
}

}  // namespace tilecensus
