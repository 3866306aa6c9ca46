#include "enumerator/solve/databases/heuristic.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "enumerator/puzzle/labelling.hpp"

namespace tilecensus {
namespace {

using Distances = std::vector<std::vector<std::optional<std::size_t>>>;

/// The sum of the distances from one cell to some others.
std::size_t spread(const Distances& distances, Cell cell, CellSet others) {
  std::size_t sum = 0;
  for (; others != 0; others &= others - 1) {
    sum += distances[cell][lowest_cell(others)].value_or(0);
  }
  return sum;
}

/// Cuts the cells into sets of `size`, of which the last has the blank too. Then it exchanges two cells for
/// as long as that lowers the spread within the sets.
std::vector<CellSet> compact_sets(const Distances& distances, std::span<Cell> cells, Cell blank,
                                  std::size_t size) {
  std::vector<CellSet> sets((cells.size() + size - 1) / size);
  sets.back() = cell_bit(blank);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    sets[index / size] |= cell_bit(cells[index]);
  }
  for (bool has_improved = true; std::exchange(has_improved, false);) {
    for (std::size_t first = 0; first < cells.size(); ++first) {
      for (std::size_t second = (first / size + 1) * size; second < cells.size(); ++second) {
        CellSet& one = sets[first / size];
        CellSet& other = sets[second / size];
        const CellSet both = cell_bit(cells[first]) | cell_bit(cells[second]);
        if (spread(distances, cells[second], one ^ both) + spread(distances, cells[first], other ^ both) <
            spread(distances, cells[first], one) + spread(distances, cells[second], other)) {
          one ^= both;
          other ^= both;
          std::swap(cells[first], cells[second]);
          has_improved = true;
        }
      }
    }
  }
  return sets;
}

/// Sets of up to `size` tiles that do not overlap, each given by its cells in the goal. Only at the goal are
/// all of them and the blank home. The choice is the same on every machine.
///
/// Tiles whose homes are close get in each other's way most, and a database sees that only within its set.
/// So this looks for the split with the least spread.
std::vector<CellSet> choose_tile_sets(const Puzzle& puzzle, std::size_t size) {
  constexpr std::size_t attempts = 40;
  const Cell blank = puzzle.goal().blank();
  std::vector<Cell> cells = indices_below(puzzle.cells());
  const Distances distances =
      transformed(cells, [&](Cell cell) { return puzzle.graph().distances_from(cell); });
  std::erase(cells, blank);
  std::minstd_rand random;
  std::map<std::size_t, std::vector<CellSet>> by_spread;
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    const std::vector<CellSet> sets = compact_sets(distances, cells, blank, size);
    std::size_t sum = spread(distances, blank, sets.back());
    for (std::size_t index = 0; index < cells.size(); ++index) {
      sum += spread(distances, cells[index], sets[index / size]);
    }
    by_spread.emplace(sum, sets);
    shuffle_portably(cells, random);
  }
  std::vector<CellSet> sets = by_spread.begin()->second;
  sets.back() ^= cell_bit(blank);
  // A last tile is home once the others are, and its own database would hardly ever give the greatest bound.
  if (puzzle.metric() == Metric::multi_tile && sets.size() > 1 && std::has_single_bit(sets.back())) {
    sets.pop_back();
  }
  return sets;
}

/// Those that take the goal's blank to the highest cell that any does.
std::vector<Symmetry> views_of(const Puzzle& puzzle) {
  constexpr std::size_t most_views = 2;
  std::vector<Symmetry> views;
  for (Cell cell = puzzle.cells() - 1; views.empty(); --cell) {
    views = symmetries_taking(puzzle, puzzle.goal().blank(), cell, most_views);
  }
  return views;
}

/// The puzzle's cells that a view takes to these.
CellSet seen_as(const Symmetry& view, CellSet images) {
  CellSet cells = 0;
  for (Cell cell = 0; cell < view.size(); ++cell) {
    cells |= contains(images, view[cell]) ? cell_bit(cell) : 0;
  }
  return cells;
}

}  // namespace

Heuristic::Heuristic(const Puzzle& puzzle, std::size_t tiles)
    : views_(views_of(puzzle)),
      board_(puzzle.with_goal(Position::ordered(puzzle.cells(), views_.front()[puzzle.goal().blank()]))),
      home_of_tile_(homes_of(Position::ordered(puzzle.cells(), 0), puzzle.goal())) {
  std::shared_ptr<const PlacementGraph> graph;
  for (const CellSet home : choose_tile_sets(board_, tiles)) {
    if (!graph || std::popcount(home) != std::popcount(databases_.back().home())) {
      graph = std::make_shared<PlacementGraph>(board_, std::popcount(home));
    }
    databases_.emplace_back(graph, home, board_.goal().blank());
  }
  const bool adds_up = puzzle.metric() == Metric::single_tile;
  const std::size_t per_bound = adds_up ? databases_.size() : 1;
  std::set<CellSet> bounded;
  for (std::size_t first = 0; first < databases_.size(); first += per_bound) {
    for (const Symmetry& view : views_) {
      if (adds_up || bounded.insert(seen_as(view, databases_[first].home())).second) {
        bounds_.push_back({view, {&databases_[first], per_bound}, bounds_.size() * per_bound});
      }
    }
  }
}

std::size_t Heuristic::add_placements(const Position& position, std::vector<Placement>& placements) const {
  std::size_t greatest = 0;
  std::vector<Cell> homes(position.cells());
  for (const Bound& bound : bounds_) {
    for (Cell cell = 0; cell < position.cells(); ++cell) {
      homes[bound.view[cell]] = bound.view[home_of_tile_[number(position[cell])]];
    }
    std::size_t sum = 0;
    for (const PatternDatabase& database : bound.databases) {
      sum += placements.emplace_back(database.placement_of(homes)).moves;
    }
    greatest = std::max(greatest, sum);
  }
  return greatest;
}

}  // namespace tilecensus
