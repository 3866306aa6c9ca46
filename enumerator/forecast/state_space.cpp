#include "enumerator/forecast/state_space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "enumerator/layout/pass_order.hpp"
#include "enumerator/puzzle/component.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t most_slices_looked_at = 1 << 15;

/// Plays through a pass in which all slices have one size.
Overlap overlap_of_pass(const Schedule& schedule, std::size_t length) {
  std::vector<std::vector<SliceId>> stored(length + 1);
  stored.front() = schedule.outputs(0);
  const std::vector<PassNode> nodes =
      order_pass(schedule, stored, {}, [](SliceId /*slice*/) { return true; });
  // By node, the last output that descends from it, and what the store and the cache gain as it is made.
  std::vector<NodeIndex> last_output(nodes.size());
  std::vector<Overlap> gains(nodes.size());
  const double slice = 1 / static_cast<double>(stored.front().size());
  for (auto index = static_cast<NodeIndex>(nodes.size()); index-- > 0;) {
    const PassNode& node = nodes[index];
    last_output[index] = index;
    for (const NodeIndex reader : node.readers) {
      last_output[index] = std::max(last_output[index], last_output[reader]);
    }
    gains[index].lingering_fraction += node.step == length ? slice : 0;
    gains[last_output[index]].lingering_fraction -= node.step == 0 ? slice : 0;
    if (!node.readers.empty()) {
      gains[node.step == 0 ? node.readers.front() : index].cached_fraction += slice;
      gains[node.readers.back()].cached_fraction -= slice;
    }
  }
  Overlap now;
  Overlap most;
  for (const Overlap gain : gains) {
    now = {now.lingering_fraction + gain.lingering_fraction, now.cached_fraction + gain.cached_fraction};
    most = {std::max(most.lingering_fraction, now.lingering_fraction),
            std::max(most.cached_fraction, now.cached_fraction)};
  }
  return most;
}

}  // namespace

double slice_weight(const Layout& layout, std::uint64_t states) {
  // Close to the entropy of the fill. Full slices weigh a little, so that no sum is 0.
  constexpr double exponent = 0.75;
  constexpr double least_weight = 1e-12;
  const double fill = static_cast<double>(states) / static_cast<double>(layout.states_per_slice());
  return least_weight + std::pow(fill * (1 - fill), exponent);
}

/// Plays through a depth of each phase, in which each output is as large as the mean of its inputs.
Overlap overlap_of(const Layout& layout, const Schedule& schedule, const SliceCounts& counts) {
  struct Stage {
    double made = 0;
    double first_read = 0;
    double erased = 0;
  };
  Overlap most;
  for (std::size_t phase = 0; phase < schedule.period(); ++phase) {
    std::vector<Stage> stages(std::min(layout.slices(), most_slices_looked_at));
    const auto stage_of = [&](SliceId output) -> Stage& {
      return stages[index_of(output) * stages.size() / layout.slices()];
    };
    Stage whole;
    for (const auto [input, states] : counts.entries) {
      const auto readers = schedule.phase(input) == phase ? schedule.inputs(input) : std::vector<SliceId>();
      if (readers.empty()) {
        continue;
      }
      const double weight = slice_weight(layout, states);
      const auto [first_reader, last_reader] = std::ranges::minmax(readers);
      for (const SliceId reader : readers) {
        const double part = weight / static_cast<double>(schedule.moves(layout.blank_cell(reader)).size());
        stage_of(reader).made += part;
        stage_of(first_reader).first_read += part;
        whole.made += part;
      }
      stage_of(last_reader).erased += weight;
      whole.erased += weight;
    }
    if (whole.made == 0) {
      continue;
    }
    Stage so_far;
    for (const Stage& stage : stages) {
      so_far.made += stage.made / whole.made;
      so_far.first_read += stage.first_read / whole.made;
      most.lingering_fraction = std::max(most.lingering_fraction, so_far.made - so_far.erased);
      most.cached_fraction = std::max(most.cached_fraction, so_far.first_read - so_far.erased);
      so_far.erased += stage.erased / whole.erased;
    }
  }
  return most;
}

Overlap StateSpace::overlap(std::size_t pass_length) const {
  const auto further = static_cast<double>(pass_length - 1);
  return {std::min(1.0, overlap_of_first_depth.lingering_fraction +
                            further * overlap_of_further_depth.lingering_fraction),
          overlap_of_first_depth.cached_fraction + further * overlap_of_further_depth.cached_fraction};
}

StateSpace::StateSpace(const Layout& layout, const Schedule& schedule, std::size_t longest_pass)
    : states(GoalComponent(layout.puzzle()).size()), colour_states(schedule.period()) {
  const std::size_t cells = layout.puzzle().cells();
  const std::uint64_t states_per_cell = states / cells;
  for (Cell cell = 0; cell < cells; ++cell) {
    colour_states[schedule.period() == 2 && layout.is_odd(cell) ? 1 : 0] +=
        static_cast<double>(states_per_cell);
  }
  // A single cell has no second colour.
  std::erase(colour_states, 0.0);

  // Every slice, or every so many. The stride shares no factor with any digit of a slice's number.
  std::size_t stride = 1 + layout.slices() / most_slices_looked_at;
  while (std::gcd(stride, layout.slices()) > 1) {
    ++stride;
  }
  SliceCounts stored;
  double looked_at = 0;
  for (std::size_t index = 0; index < layout.slices(); index += stride, ++looked_at) {
    if (const auto slice = static_cast<SliceId>(index); layout.is_stored(slice)) {
      stored.entries.push_back({.slice = slice, .states = 1});
    }
  }
  overlap_of_first_depth = overlap_of(layout, schedule, stored);
  if (longest_pass > 1) {
    // Each further depth adds about as much, so one length tells all.
    constexpr std::size_t further = 3;
    const auto [lingering, cached] = overlap_of_pass(schedule, 1 + further);
    overlap_of_further_depth = {
        std::max(0.0, lingering - overlap_of_first_depth.lingering_fraction) / further,
        std::max(0.0, cached - overlap_of_first_depth.cached_fraction) / further};
  }
  stored_fraction = static_cast<double>(stored.entries.size()) / looked_at;
  slices = std::llround(stored_fraction * static_cast<double>(layout.slices())) / schedule.period();
  if (layout.puzzle().goal().has_alike_tiles() && layout.shape().planes() < max_block_planes) {
    blocks_per_state = 1 / static_cast<double>(layout.shape().states());
  }
}

}  // namespace tilecensus
