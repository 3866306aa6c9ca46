#include "enumerator/solve/databases/heuristic.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <utility>

namespace tilecensus {
namespace {

/// Tiles whose homes are close get in each other's way most, and a database sees that only within its set.
/// So this looks for the split with the least sum of distances within the sets. The blank joins the last set.
class CompactSplit {
 public:
  CompactSplit(const Puzzle& puzzle, std::size_t size) : size_(size) {
    for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
      distances_.push_back(puzzle.graph().distances_from(cell));
      cells_.push_back(cell);
    }
    std::erase(cells_, puzzle.goal().blank());
    cells_.push_back(puzzle.goal().blank());
  }

  std::vector<CellSet> best() {
    constexpr std::size_t attempts = 40;
    std::minstd_rand random;
    std::vector<CellSet> best_sets;
    std::size_t least_spread = std::numeric_limits<std::size_t>::max();
    for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
      while (improve()) {
      }
      if (spread() < least_spread) {
        least_spread = spread();
        best_sets = sets();
      }
      // std::shuffle differs between standard libraries.
      for (std::size_t index = 1; index < tiles(); ++index) {
        std::swap(cells_[index], cells_[random() % (index + 1)]);
      }
    }
    return best_sets;
  }

 private:
  [[nodiscard]] std::size_t tiles() const { return cells_.size() - 1; }
  [[nodiscard]] std::size_t set_of(std::size_t index) const { return std::min(index, tiles() - 1) / size_; }

  /// From one cell to the others of its set.
  [[nodiscard]] std::size_t spread(std::size_t index) const {
    std::size_t sum = 0;
    const std::size_t set = set_of(index);
    const std::size_t end = set == set_of(tiles()) ? cells_.size() : (set + 1) * size_;
    for (std::size_t other = set * size_; other < end; ++other) {
      sum += distances_[cells_[index]][cells_[other]].value_or(0);
    }
    return sum;
  }

  [[nodiscard]] std::size_t spread() const {
    std::size_t sum = 0;
    for (std::size_t index = 0; index < cells_.size(); ++index) {
      sum += spread(index);
    }
    return sum;
  }

  /// Makes every exchange of two tiles that helps, and says whether there was one.
  bool improve() {
    bool improved = false;
    for (std::size_t first = 0; first < tiles(); ++first) {
      for (std::size_t second = (set_of(first) + 1) * size_; second < tiles(); ++second) {
        const std::size_t before = spread(first) + spread(second);
        std::swap(cells_[first], cells_[second]);
        if (spread(first) + spread(second) < before) {
          improved = true;
        } else {
          std::swap(cells_[first], cells_[second]);
        }
      }
    }
    return improved;
  }

  [[nodiscard]] std::vector<CellSet> sets() const {
    std::vector<CellSet> sets(set_of(tiles()) + 1);
    for (std::size_t index = 0; index < tiles(); ++index) {
      sets[set_of(index)] |= cell_bit(cells_[index]);
    }
    return sets;
  }

  std::vector<Cell> cells_;  ///< set by set, and then the blank's
  std::size_t size_;
  std::vector<std::vector<std::optional<std::size_t>>> distances_;
};

/// Sets of up to `size` tiles that do not overlap, each given by its cells in the goal. Only at the goal are
/// all of them and the blank home. The choice is the same on every machine.
std::vector<CellSet> choose_tile_sets(const Puzzle& puzzle, std::size_t size) {
  std::vector<CellSet> sets = CompactSplit(puzzle, size).best();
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

DatabasePlan::DatabasePlan(const Puzzle& puzzle, std::size_t tiles)
    : views(views_of(puzzle)),
      board(puzzle.with_goal(Position::ordered(puzzle.cells(), views.front()[puzzle.goal().blank()]))) {
  std::map<int, std::shared_ptr<const PlacementGraph>> graphs;  // by the number of tiles
  for (const CellSet home : choose_tile_sets(board, tiles)) {
    std::shared_ptr<const PlacementGraph>& graph = graphs[std::popcount(home)];
    if (!graph) {
      graph = std::make_shared<PlacementGraph>(board, std::popcount(home));
    }
    databases.push_back({graph, home, board.goal().blank()});
  }
}

std::uint64_t DatabasePlan::memory_bytes(Source source) const {
  std::uint64_t kept = 0;
  std::uint64_t largest_build = 0;
  for (const DatabaseSpec& spec : databases) {
    kept += spec.bytes() + spec.graph->table_bytes();
    largest_build = std::max(largest_build, build_bytes(spec));
  }
  return source == Source::cache ? kept : kept + largest_build;
}

std::size_t tiles_within(const Puzzle& puzzle, std::uint64_t placements) {
  const std::size_t blanks = puzzle.metric() == Metric::single_tile ? 0 : 1;
  const std::size_t most_tiles = std::min(TileOrders::most_tiles, puzzle.cells() - 1);
  std::uint64_t count = blanks == 0 ? 1 : puzzle.cells();
  std::size_t tiles = 0;
  for (; tiles < most_tiles; ++tiles) {
    count *= puzzle.cells() - blanks - tiles;
    if (count > placements) {
      break;
    }
  }
  return tiles;
}

Heuristic::Heuristic(const Puzzle& puzzle, const DatabasePlan& plan,
                     const std::vector<PatternDatabase>& databases)
    : home_of_tile_(puzzle.cells()) {
  for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
    home_of_tile_[number(puzzle.goal()[cell])] = cell;
  }
  if (puzzle.metric() == Metric::single_tile) {
    for (const Symmetry& view : plan.views) {
      add_bound(view, databases);
    }
    return;
  }
  std::set<CellSet> bounded;
  for (const PatternDatabase& database : databases) {
    for (const Symmetry& view : plan.views) {
      if (bounded.insert(seen_as(view, database.spec().home)).second) {
        add_bound(view, {database});
      }
    }
  }
}

std::vector<Placement> Heuristic::placements_of(const Position& position) const {
  std::vector<Placement> placements;
  std::vector<Cell> homes(position.cells());
  for (const Bound& bound : bounds_) {
    for (Cell cell = 0; cell < position.cells(); ++cell) {
      homes[bound.view[cell]] = bound.view[home_of_tile_[number(position[cell])]];
    }
    for (const PatternDatabase& database : bound.databases) {
      placements.push_back(database.placement_of(homes));
    }
  }
  return placements;
}

std::size_t Heuristic::lower_bound(std::span<const Placement> placements) const {
  std::size_t greatest = 0;
  for (const Bound& bound : bounds_) {
    std::size_t sum = 0;
    for (const Placement& placement : placements.subspan(bound.first_placement, bound.databases.size())) {
      sum += placement.moves;
    }
    greatest = std::max(greatest, sum);
  }
  return greatest;
}

void Heuristic::add_bound(const Symmetry& view, const std::vector<PatternDatabase>& databases) {
  const std::size_t first = bounds_.empty() ? 0 : bounds_.back().first_placement + databases.size();
  bounds_.push_back({view, databases, first});
}

}  // namespace tilecensus
