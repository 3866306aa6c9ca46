#include "enumerator/theorem/flood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/block_search.hpp"
#include "enumerator/theorem/theory.hpp"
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

std::string to_notes(const FloodState& state) {
  std::string notes =
      fmt::format("{} {} {}\n", state.still_depth, state.still_tally[0], state.still_tally[1]);
  for (const auto& [seed, size, tally] : state.components) {
    notes += fmt::format("{} {} {} {}\n", static_cast<std::uint64_t>(rank(seed)), size, tally[0], tally[1]);
  }
  return notes;
}

FloodState from_notes(const std::string& notes, const Position& goal) {
  FloodState state;
  std::istringstream lines(notes);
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

void add_to(Tally& sum, const Tally& part) {
  sum[0] += part[0];
  sum[1] += part[1];
}

Tally sum_of(const std::vector<Tally>& parts) {
  Tally sum{};
  for (const Tally& part : parts) {
    add_to(sum, part);
  }
  return sum;
}

[[noreturn]] void throw_stopped() {
  throw StoppedError("the flood was stopped");
}

/// A position with a blank of the latest ball's colour that is not in that ball, if there is one.
std::optional<Position> first_missing(const BlockSearch& search) {
  const SearchContext& context = search.context();
  const Layout& layout = context.setup.layout;
  const std::size_t depth = search.state().next_depth() - 1;
  const Ball ball = context.part.own_ball(depth);
  const RecordInfo full{.id = {}, .count = layout.states_per_slice()};
  std::set<Position> missing;
  for (const SliceId slice : context.part.outputs(depth)) {
    if (missing.empty() && ball[slice].count < full.count) {
      visit_gained(context.workers, slice, ball[slice], full, [&](Address address) {
        missing.insert(layout.position(address));
        return false;
      });
    }
  }
  const std::vector<Position> found = context.part.gather(missing);
  const auto slice_with = [&](const Position& position) { return layout.address(position).slice; };
  return found.empty() ? std::nullopt : std::optional(std::ranges::min(found, {}, slice_with));
}

Tally tally_latest_ball(const BlockSearch& search, const Invariant& invariant) {
  const SearchContext& context = search.context();
  const InvariantPlanes planes(context.setup.layout, invariant);
  std::vector<Tally> by_slice(context.setup.layout.slices());
  visit_blocks(context.workers, context.part.own_ball(search.state().next_depth() - 1),
               [&](SliceId slice, BlockId block, const BlockBits& bits) {
                 add_to(by_slice[index_of(slice)], planes.tally(slice, block, bits));
               });
  Tally sum{};
  for (const std::vector<Tally>& part : context.part.communicator().gather<Tally>({sum_of(by_slice)})) {
    add_to(sum, sum_of(part));
  }
  return sum;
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
    Tally tally = invariant ? tally_latest_ball(search, *invariant) : Tally{};
    if (!has_colours || (state.still_depth > 0 && (depth - state.still_depth) % 2 == 1)) {
      add_to(tally, std::exchange(state.still_tally, {}));
      state.still_depth = 0;
      return tally;
    }
    state.still_depth = depth;
    state.still_tally = tally;
    search.set_owner_state(to_notes(state));
  }
  throw_stopped();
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

bool flood_suits_memory(const Puzzle& puzzle, const SearchOptions& options) {
  require_within_reach(puzzle, ComponentMethod::flood);
  // A bit for each place, and a third more for masks and for the part of the next ball that is made early.
  const std::uint64_t places = arrangements(puzzle.goal()) / (puzzle.graph().is_bipartite() ? 2 : 1);
  return places / 6 <= Resources(options).store_bytes;
}

std::vector<FloodedComponent> flood(const Puzzle& puzzle, const std::optional<Invariant>& invariant,
                                    const SearchOptions& options) {
  const LayoutSpec layout =
      choose_layout(puzzle, {.halve = false, .mirror = false, .variant = options.layout_variant});
  BlockSearch search(puzzle, options, {.purpose = "flood", .layout = layout});
  FloodState state = from_notes(search.owner_state(), puzzle.goal());
  while (state.components.back().size == 0) {
    flood_last(state, search, invariant);
    if (const std::optional<Position> missing = first_missing(search)) {
      state.components.push_back({*missing});
      search.add_seed(*missing, to_notes(state));
    } else {
      search.set_owner_state(to_notes(state));
    }
  }
  search.close();
  return state.components;
}

}  // namespace tilecensus
