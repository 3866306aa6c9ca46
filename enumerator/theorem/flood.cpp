#include "enumerator/theorem/flood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/block_search.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// What the checkpoint keeps of a flood, beside the search's own state.
struct FloodState {
  /// The last one is being flooded while its size is 0.
  std::vector<FloodedComponent> components;
  /// The last component's first ball that did not grow, or 0 if there is none yet, and that ball's tally.
  std::size_t still_depth = 0;
  Tally still_tally{};
};

std::string flood_text(const FloodState& state) {
  std::string text = fmt::format("{} {} {}\n", state.still_depth, state.still_tally[0], state.still_tally[1]);
  for (const auto& [seed, size, tally] : state.components) {
    text += fmt::format("{} {} {} {}\n", static_cast<std::uint64_t>(rank(seed)), size, tally[0], tally[1]);
  }
  return text;
}

FloodState flood_from_text(const std::string& text, const Position& goal) {
  FloodState state;
  std::istringstream lines(text);
  lines >> state.still_depth >> state.still_tally[0] >> state.still_tally[1];
  std::uint64_t size = 0;
  Tally tally{};
  for (std::uint64_t seed = 0; lines >> seed >> size >> tally[0] >> tally[1];) {
    state.components.push_back({unrank(Rank{seed}, goal), size, tally});
  }
  if (state.components.empty()) {
    state.components.push_back({goal});
  }
  return state;
}

Tally sum_of(const Tally& first, const Tally& second) {
  return {first[0] + second[0], first[1] + second[1]};
}

/// A position with a blank of the latest ball's colour that is not in that ball, if there is one.
std::optional<Position> first_missing(const BlockSearch& search) {
  const SearchContext& context = search.context();
  const Layout& layout = context.setup.layout;
  const std::size_t depth = search.state().next_depth() - 1;
  const Ball ball = context.own_ball(depth);
  const RecordInfo full{.id = {}, .count = layout.states_per_slice()};
  std::set<Position> missing;
  for (const SliceId slice : context.own_outputs(depth)) {
    if (missing.empty() && ball[slice].count < full.count) {
      visit_gained(context.workers, slice, ball[slice], full, [&](Address address) {
        missing.insert(layout.position(address));
        return false;
      });
    }
  }
  const std::vector<Position> found = context.gather(missing);
  const auto slice_with = [&](const Position& position) { return layout.address(position).slice; };
  return found.empty() ? std::nullopt : std::optional(std::ranges::min(found, {}, slice_with));
}

Tally tally_latest_ball(const BlockSearch& search, const Invariant& invariant) {
  const SearchContext& context = search.context();
  const InvariantPlanes planes(context.setup.layout, invariant);
  std::vector<Tally> by_slice(context.setup.layout.slices());
  visit_blocks(context.workers, context.own_ball(search.state().next_depth() - 1).records(),
               [&](SliceId slice, BlockId block, const BlockBits& bits) {
                 by_slice[index_of(slice)] =
                     sum_of(by_slice[index_of(slice)], planes.tally(slice, block, bits));
               });
  const Tally own = std::accumulate(by_slice.begin(), by_slice.end(), Tally{}, sum_of);
  const std::vector<Tally> by_rank = context.communicator.gather<Tally>({own});
  return std::accumulate(by_rank.begin(), by_rank.end(), Tally{}, sum_of);
}

/// Steps until the ball stops growing, and returns the tally of all that is reached. On a bipartite graph a
/// ball holds one colour of the blank, so that takes a still ball of each colour. A ball is read only just
/// after its step, because the next step erases it slice by slice and may have been cut off.
Tally step_until_still(FloodState& state, BlockSearch& search, const std::optional<Invariant>& invariant) {
  const bool has_colours = search.context().setup.schedule.period() == 2 && search.state().puzzle.cells() > 1;
  while (const std::optional<std::uint64_t> growth = search.step()) {
    if (*growth > 0) {
      continue;
    }
    const std::size_t depth = search.state().next_depth() - 1;
    const Tally tally = invariant ? tally_latest_ball(search, *invariant) : Tally{};
    if (!has_colours || (state.still_depth > 0 && (depth - state.still_depth) % 2 == 1)) {
      state.still_depth = 0;
      return sum_of(tally, std::exchange(state.still_tally, {}));
    }
    state.still_depth = depth;
    state.still_tally = tally;
    search.set_owner_state(flood_text(state));
  }
  throw StoppedError("the flood was stopped");
}

/// The last component is all that is reached, less the earlier ones.
void flood_last(FloodState& state, BlockSearch& search, const std::optional<Invariant>& invariant) {
  std::vector<FloodedComponent>& components = state.components;
  Tally tally = step_until_still(state, search, invariant);
  std::uint64_t size = search.state().states();
  for (const FloodedComponent& earlier : components) {
    size -= earlier.size;
    tally = {tally[0] - earlier.tally[0], tally[1] - earlier.tally[1]};
  }
  if (size == 0 || (invariant && tally[0] + tally[1] != size)) {
    throw CheckError(fmt::format("component {} has {} positions, but the invariant was tallied on {}",
                                 components.size(), size, tally[0] + tally[1]));
  }
  components.back().size = size;
  components.back().tally = tally;
}

}  // namespace

std::vector<FloodedComponent> flood(const Puzzle& puzzle, const std::optional<Invariant>& invariant,
                                    const SearchOptions& options) {
  const LayoutSpec layout =
      choose_layout(puzzle, {.halve = false, .symmetry = false, .variant = options.layout_variant});
  BlockSearch search(puzzle, options, {.purpose = "flood", .layout = layout});
  FloodState state = flood_from_text(search.state().owner_state, puzzle.goal());
  while (state.components.back().size == 0) {
    flood_last(state, search, invariant);
    if (const std::optional<Position> missing = first_missing(search)) {
      state.components.push_back({*missing});
      search.add_seed(*missing, flood_text(state));
    } else {
      search.set_owner_state(flood_text(state));
    }
  }
  search.close();
  return state.components;
}

InvariantPlanes::InvariantPlanes(const Layout& layout, const Invariant& invariant)
    : layout_(layout), invariant_(invariant) {
  const auto value_at = [&](std::size_t bit) {
    return invariant.value(layout.position({SliceId{}, BlockId{}, static_cast<BitId>(bit)}));
  };
  const unsigned first_value = value_at(0);
  const PlaneBits used = layout.shape().used_lanes();
  for (std::size_t plane = 0; plane < layout.shape().planes(); ++plane) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      for_each_bit(used.words[word], [&](std::size_t bit) {
        if (value_at(plane * plane_bits + 64 * word + bit) != first_value) {
          odd_reorderings_[plane].words[word] |= std::uint64_t{1} << bit;
        }
      });
    }
  }
}

Tally InvariantPlanes::tally(SliceId slice, BlockId block, const BlockBits& bits) const {
  std::uint64_t all = 0;
  std::uint64_t unlike_first = 0;
  const std::size_t planes = layout_.shape().planes();
  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      const std::uint64_t states = bits[plane].words[word];
      all += std::popcount(states);
      unlike_first += std::popcount(states & odd_reorderings_[plane].words[word]);
    }
  }
  const bool first_is_odd = invariant_.value(layout_.position({slice, block, BitId{}})) != 0;
  return first_is_odd ? Tally{unlike_first, all - unlike_first} : Tally{all - unlike_first, unlike_first};
}

}  // namespace tilecensus
