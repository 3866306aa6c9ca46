#include "tilecensus/components.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "enumerator/layout/layout.hpp"
#include "enumerator/puzzle/component.hpp"
#include "enumerator/puzzle/labelling.hpp"
#include "enumerator/search/resources.hpp"
#include "enumerator/theorem/block_census.hpp"
#include "enumerator/theorem/cycle_index.hpp"
#include "enumerator/theorem/flood.hpp"
#include "enumerator/theorem/theory.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

void require_within_reach(const Puzzle& puzzle, ComponentMethod method) {
  require_few_cells_if_alike(puzzle);
  if (method != ComponentMethod::group && puzzle.cells() > max_cells) {
    throw InputError(
        fmt::format("the method {} takes up to {} cells and this puzzle has {}: use the method group",
                    to_string(method), max_cells, puzzle.cells()));
  }
}

std::uint64_t narrowed_or_zero(const mpz_class& count) {
  return count.fits_ulong_p() ? count.get_ui() : 0;
}

void set_counts(ComponentReport& report, const mpz_class& components, const mpz_class& component_size) {
  report.components = narrowed_or_zero(components);
  report.component_size = narrowed_or_zero(component_size);
  report.exact.components = components.get_str();
  report.exact.component_size = component_size.get_str();
}

/// For the methods that measure the goal's component alone, and can say what it contains.
///
/// Relabelling the tiles maps components onto components. Swaps of consecutive labels generate every
/// relabelling, so a search over those swaps, which keeps only what is new, meets every component.
template <typename Members>
ComponentReport report_from(const Members& component, const mpz_class& size, const Position& goal,
                            const ComponentOptions& options) {
  const std::size_t limit = options.representative_limit;
  const mpz_class components = components_of_size(size, goal.cells());
  ComponentReport report;
  set_counts(report, components, size);
  std::vector<Position>& found = report.representatives;
  found.assign(std::min<std::size_t>(limit, 1), goal);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (std::uint32_t tile = goal.cells() - 1; tile >= 2 && found.size() < limit; --tile) {
      if (options.search.stop.stop_requested()) {
        throw StoppedError("the search for a position in each component was stopped");
      }
      Position candidate = found[next];
      candidate.exchange(index_in(candidate.tiles(), Tile{tile - 1}),
                         index_in(candidate.tiles(), Tile{tile}));
      const auto shares_component = [&](const Position& known) {
        return component.contains(relabelled(candidate, known, goal));
      };
      if (std::ranges::none_of(found, shares_component)) {
        found.push_back(candidate);
      }
    }
  }
  if (found.size() != std::min<mpz_class>(components, limit)) {
    throw CheckError(fmt::format("counted {} components but found positions in {}", report.exact.components,
                                 found.size()));
  }
  return report;
}

constexpr std::size_t most_listed_components = 1000;
constexpr std::uint64_t most_listed_round_trips = 1'000'000;

/// Lists components in a report until they hold all positions, and says whether they do.
///
/// Swaps of two tiles lead from any position to any other. A round trip turns a swap into another swap, so it
/// is enough to try them all on one position of each component.
bool list_components(const GoalComponent& component, const Position& goal, std::size_t limit,
                     ComponentReport& report) {
  std::set<Colouring> known;
  std::uint64_t left = arrangements(goal);
  const auto admit = [&](const Position& position) {
    if (left == 0 || known.size() == limit) {
      return;
    }
    if (const Orbit orbit = component.orbit_of(position); known.insert(orbit.least).second) {
      report.representatives.push_back(position);
      left -= report.representative_sizes.emplace_back(goal.cells() * orbit.size);
    }
  };
  admit(goal);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
  for (std::size_t next = 0; next < report.representatives.size(); ++next) {
    for (Cell second = goal.cells(); second-- > 0;) {
      for (Cell first = second; first-- > 0;) {
        if (first != goal.blank() && second != goal.blank()) {
          Position swapped = report.representatives[next];
          swapped.exchange(first, second);
          admit(swapped);
        }
      }
    }
  }
  if (left > 0 && known.size() < limit) {
    throw CheckError(fmt::format("{} positions are in none of the {} components", left, known.size()));
  }
  return left == 0;
}

CycleIndex cycle_index_of(const PermutationGroup& round_trips, const Position& goal) {
  CycleIndex group;
  for (const Permutation& member : round_trips.members()) {
    std::vector<std::size_t> cycles;
    std::vector<bool> seen(goal.cells());
    seen[goal.blank()] = true;
    for (Cell start = 0; start < goal.cells(); ++start) {
      std::size_t length = 0;
      for (Cell cell = start; !seen[cell]; cell = member(cell), ++length) {
        seen[cell] = true;
      }
      cycles.push_back(length);
    }
    std::erase(cycles, 0U);
    ++group[ascending(cycles)];
  }
  return group;
}

/// With alike tiles, components may differ in size. It lists up to `limit` representatives.
ComponentReport count_alike_components(const GoalComponent& component, const Position& goal,
                                       std::size_t limit) {
  ComponentReport report;
  if (list_components(component, goal, std::max(limit, most_listed_components), report)) {
    set_counts(report, report.representatives.size(), component.size());
  } else if (component.round_trips().order() <= most_listed_round_trips) {
    set_counts(report, count_orbits(cycle_index_of(component.round_trips(), goal), goal), component.size());
  } else {
    throw InputError(fmt::format(
        "with alike tiles the method group takes at most {} components or {} permutations by round trips, "
        "and this puzzle has more of both",
        most_listed_components, most_listed_round_trips));
  }
  const std::size_t shown = std::min(limit, report.representatives.size());
  report.representatives.resize(shown, goal);
  report.representative_sizes.resize(shown);
  return report;
}

/// A flood makes one search for each component, and refuses to make more than these. Theory tells their
/// number, but only to choose a method and to refuse a flood before it starts.
constexpr std::uint64_t most_flooded_components = 1000;

/// With alike tiles a block may hold few positions, and then the blocks set the pace.
bool has_few_blocks(const Puzzle& puzzle, std::uint64_t searches) {
  constexpr std::uint64_t most_blocks_swept = 4'000'000;
  const Layout layout(puzzle, choose_layout(puzzle));
  return searches * layout.slices() * layout.blocks_per_slice() <= most_blocks_swept;
}

/// Without alike tiles, all components must also have one size.
void require_whole_cover(const std::vector<FloodedComponent>& flooded, const Position& goal) {
  std::uint64_t covered = 0;
  for (const FloodedComponent& component : flooded) {
    if (!goal.has_alike_tiles() && component.size * flooded.size() != arrangements(goal)) {
      throw CheckError(fmt::format("one of {} components has {} positions, not an equal fraction of all {}",
                                   flooded.size(), component.size, arrangements(goal)));
    }
    covered += component.size;
  }
  if (covered != arrangements(goal)) {
    throw CheckError(
        fmt::format("the components have {} positions, not all {}", covered, arrangements(goal)));
  }
}

ComponentReport count_by_group(const Puzzle& puzzle, const ComponentOptions& options) {
  const GoalComponent component(puzzle);
  if (puzzle.goal().has_alike_tiles()) {
    return count_alike_components(component, puzzle.goal(), options.representative_limit);
  }
  // The group's members are the component's positions with the blank on one cell.
  const mpz_class size = puzzle.cells() * component.round_trips().order<mpz_class>();
  return report_from(component, size, puzzle.goal(), options);
}

ComponentReport count_by_blocks(const Puzzle& puzzle, const ComponentOptions& options) {
  if (puzzle.goal().has_alike_tiles()) {
    throw InputError("the method blocks cannot take alike tiles: use the method flood or group");
  }
  const std::size_t smaller_by = options.search.layout_variant % ClassIndex::largest_class;
  const BlockCensus census(puzzle, ClassIndex::largest_class - smaller_by, options.search);
  ComponentReport report = report_from(census, census.size(), puzzle.goal(), options);
  report.coverage = census.coverage();
  return report;
}

ComponentReport count_by_flood(const Puzzle& puzzle, const std::optional<Invariant>& invariant,
                               const ComponentOptions& options) {
  if (const std::uint64_t searches = theory_of(puzzle).components.get_ui();
      searches > most_flooded_components) {
    throw InputError(fmt::format(
        "a flood takes at most {} components and this puzzle has {}: use the method {}",
        most_flooded_components, searches, puzzle.goal().has_alike_tiles() ? "group" : "blocks or group"));
  }
  const std::vector<FloodedComponent> flooded = flood(puzzle, invariant, options.search);
  require_whole_cover(flooded, puzzle.goal());
  ComponentReport report;
  set_counts(report, flooded.size(), flooded.front().size);
  for (const FloodedComponent& component : flooded) {
    if (report.representatives.size() < options.representative_limit) {
      report.representatives.push_back(component.seed);
      if (puzzle.goal().has_alike_tiles()) {
        report.representative_sizes.push_back(component.size);
      }
    }
    if (invariant) {
      report.invariant = invariant->name;
      report.tallies.push_back(component.tally);
    }
  }
  return report;
}

/// From each component's tally, how the invariant fails to be constant on each and to differ between them.
std::optional<std::string> find_fault(const Invariant& invariant, const std::vector<Tally>& tallies) {
  std::array<std::optional<std::size_t>, 2> component_with_value;
  for (std::size_t component = 1; component <= tallies.size(); ++component) {
    const auto [even, odd] = tallies[component - 1];
    if (even > 0 && odd > 0) {
      return fmt::format("{} is not constant on component {}: it is even on {} states and odd on {}",
                         invariant.name, component, even, odd);
    }
    std::optional<std::size_t>& earlier = component_with_value[odd > 0 ? 1 : 0];
    if (earlier) {
      return fmt::format("{} is the same on components {} and {}", invariant.name, *earlier, component);
    }
    earlier = component;
  }
  return std::nullopt;
}

}  // namespace

mpz_class components_of_size(const mpz_class& size, std::size_t cells) {
  const mpz_class positions = mpz_class::factorial(cells);
  if (size == 0 || positions % size != 0) {
    throw CheckError(fmt::format("a component has {} positions, which is no equal fraction of all {}",
                                 size.get_str(), positions.get_str()));
  }
  return positions / size;
}

bool flood_suits_memory(const Puzzle& puzzle, const SearchOptions& options) {
  require_within_reach(puzzle, ComponentMethod::flood);
  // A bit for each place, and a third more for masks and for the part of the next ball that is made early.
  const std::uint64_t places = arrangements(puzzle.goal()) / (puzzle.graph().is_bipartite() ? 2 : 1);
  return places / 6 <= Resources(options).store_bytes;
}

ComponentMethod quick_method(const Puzzle& puzzle) {
  if (puzzle.cells() > max_cells) {
    return ComponentMethod::group;
  }
  // Each search of a flood sweeps what the earlier ones reached. This much admits 3x4.
  constexpr std::uint64_t most_positions_swept = 1'000'000'000;
  const std::uint64_t searches = theory_of(puzzle).components.get_ui();
  const bool flood_is_quick =
      searches <= most_flooded_components && searches * arrangements(puzzle.goal()) <= most_positions_swept;
  if (puzzle.goal().has_alike_tiles()) {
    return flood_is_quick && has_few_blocks(puzzle, searches) ? ComponentMethod::flood
                                                              : ComponentMethod::group;
  }
  return flood_is_quick ? ComponentMethod::flood : ComponentMethod::blocks;
}

ComponentReport count_components(const Puzzle& puzzle, const Theory& theory,
                                 const ComponentOptions& options) {
  ComponentReport report;
  const ComponentMethod method = options.method ? *options.method : quick_method(puzzle);
  switch (method) {
    case ComponentMethod::flood:
      report = count_by_flood(puzzle, theory.invariant, options);
      break;
    case ComponentMethod::blocks:
      report = count_by_blocks(puzzle, options);
      break;
    case ComponentMethod::group:
      report = count_by_group(puzzle, options);
      break;
  }
  report.method = method;
  report.exact.positions = puzzle.goal().has_alike_tiles()
                               ? std::to_string(arrangements(puzzle.goal()))
                               : mpz_class(mpz_class::factorial(puzzle.cells())).get_str();
  report.predicted_components = narrowed_or_zero(theory.components);
  report.exact.predicted_components = theory.components.get_str();
  report.theory = theory.reason;
  if (report.exact.components != report.exact.predicted_components) {
    report.disagreements.push_back(fmt::format("theory predicts {} components but the count is {}",
                                               report.exact.predicted_components, report.exact.components));
  }
  if (const auto fault = theory.invariant ? find_fault(*theory.invariant, report.tallies) : std::nullopt) {
    report.disagreements.push_back(*fault);
  }
  return report;
}

ComponentReport count_components(const Puzzle& puzzle, const ComponentOptions& options) {
  require_within_reach(puzzle, options.method.value_or(ComponentMethod::group));
  return count_components(puzzle, theory_of(puzzle), options);
}

std::string to_string(ComponentMethod method) {
  constexpr std::array names{"flood", "blocks", "group"};
  return names.at(static_cast<std::size_t>(method));
}

}  // namespace tilecensus
