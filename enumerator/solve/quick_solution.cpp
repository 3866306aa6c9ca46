// Solves as people do: row by row until two rows are left, and then column by column.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "enumerator/puzzle/labelling.hpp"
#include "enumerator/solve/method.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

/// A position that records the blank's path, and has cells that are frozen: nothing on them may move.
class TileMover {
 public:
  TileMover(Shape shape, const Graph& graph, const Position& position)
      : width_(shape.columns),
        graph_(graph),
        position_(position),
        cell_of_tile_(homes_of(Position::ordered(shape.cells(), 0), position)),
        is_frozen_(shape.cells()),
        path_{position.blank()} {}

  [[nodiscard]] const Position& position() const { return position_; }
  /// From the blank's first cell on.
  [[nodiscard]] const std::vector<Cell>& path() const { return path_; }

  /// A step back takes the last one out of the path.
  void step(Cell to) {
    cell_of_tile_[number(position_[to])] = position_.blank();
    position_.exchange(position_.blank(), to);
    if (path_.size() >= 2 && path_[path_.size() - 2] == to) {
      path_.pop_back();
    } else {
      path_.push_back(to);
    }
  }

  void move_blank(Cell target) {
    while (const std::optional<Cell> next = nearer_neighbour(position_.blank(), target)) {
      step(*next);
    }
    take_shortest_walk({}, [&] { return distance(position_.blank(), target); });
  }

  void place(Tile tile, Cell target) {
    move_tile_into(tile, {&target, 1});
    is_frozen_[target] = true;
  }

  /// The last two tiles of a line cannot be placed one by one. `window` has their two cells, and then the one
  /// or two pairs of cells behind those.
  void place_pair(std::array<Tile, 2> tiles, std::span<const Cell> window) {
    const auto misplaced = [&] {
      return (cell_of(tiles[0]) == window[0] ? 0U : 1U) + (cell_of(tiles[1]) == window[1] ? 0U : 1U);
    };
    if (misplaced() > 0) {
      place(tiles[0], window[1]);
      move_tile_into(tiles[1], window);
      is_frozen_[cell_of(tiles[1])] = true;
      take_shortest_walk({}, [&] { return has(window, position_.blank()) ? 0U : 1U; });
      is_frozen_[cell_of(tiles[0])] = false;
      is_frozen_[cell_of(tiles[1])] = false;
      take_shortest_walk(window, misplaced);
    }
    is_frozen_[window[0]] = true;
    is_frozen_[window[1]] = true;
  }

 private:
  static bool has(std::span<const Cell> cells, Cell cell) { return std::ranges::count(cells, cell) > 0; }

  [[nodiscard]] Cell cell_of(Tile tile) const { return cell_of_tile_[number(tile)]; }

  [[nodiscard]] std::size_t distance(Cell first, Cell second) const {
    const auto apart = [](Cell one, Cell other) { return std::max(one, other) - std::min(one, other); };
    return apart(first / width_, second / width_) + apart(first % width_, second % width_);
  }

  /// A neighbour that is not frozen and is nearer to the target. Of two, the one nearer to the blank.
  [[nodiscard]] std::optional<Cell> nearer_neighbour(Cell cell, Cell target) const {
    std::optional<Cell> best;
    for (const Cell next : graph_.neighbours(cell)) {
      if (!is_frozen_[next] && distance(next, target) < distance(cell, target) &&
          (!best || distance(next, position_.blank()) < distance(*best, position_.blank()))) {
        best = next;
      }
    }
    return best;
  }

  /// Moves it toward the first of the cells, until it is on any.
  void move_tile_into(Tile tile, std::span<const Cell> cells) {
    while (!has(cells, cell_of(tile))) {
      const Cell cell = cell_of(tile);
      const Cell next = nearer_neighbour(cell, cells.front()).value();
      is_frozen_[cell] = true;
      move_blank(next);
      is_frozen_[cell] = false;
      step(cell);
    }
  }

  /// Moves the blank round the frozen cells, and within `window` if that is not empty, until `steps_needed`
  /// gives 0. That must never be too high. Every such walk is short, so IDA* finds it at once.
  template <class Bound>
  void take_shortest_walk(std::span<const Cell> window, const Bound& steps_needed) {
    for (std::size_t steps = 0; !try_walks(steps, position_.blank(), window, steps_needed); ++steps) {
    }
  }

  template <class Bound>
  bool try_walks(std::size_t steps, Cell came_from, std::span<const Cell> window, const Bound& steps_needed) {
    if (const std::size_t needed = steps_needed(); needed == 0 || needed > steps) {
      return needed == 0;
    }
    const Cell cell = position_.blank();
    for (const Cell next : graph_.neighbours(cell)) {
      if (next != came_from && !is_frozen_[next] && (window.empty() || has(window, next))) {
        step(next);
        if (try_walks(steps - 1, cell, window, steps_needed)) {
          return true;
        }
        step(cell);
      }
    }
    return false;
  }

  std::size_t width_;
  const Graph& graph_;
  Position position_;
  std::vector<Cell> cell_of_tile_;
  std::vector<bool> is_frozen_;
  std::vector<Cell> path_;
};

/// The goal has the blank last.
void place_tiles(TileMover& mover, Shape shape, const Position& goal) {
  const std::size_t width = shape.columns;
  for (std::size_t row = 0; row + 2 < shape.rows; ++row) {
    const Cell pair = (row + 1) * width - 2;
    for (Cell cell = row * width; cell < pair; ++cell) {
      mover.place(goal[cell], cell);
    }
    const std::array window{
        pair, pair + 1, pair + width, pair + width + 1, pair + 2 * width, pair + 2 * width + 1};
    mover.place_pair({goal[pair], goal[pair + 1]}, window);
  }
  for (std::size_t column = 0; column + 1 < width; ++column) {
    const Cell top = (shape.rows - 2) * width + column;
    const Cell bottom = top + width;
    const std::array window{top, bottom, top + 1, bottom + 1, top + 2, bottom + 2};
    mover.place_pair({goal[top], goal[bottom]}, std::span(window).first(column + 2 < width ? 6 : 4));
  }
}

/// The position is solvable. So if it is not once its tiles are labelled, two alike tiles can exchange their
/// labels.
Position solvable_labelling(const Position& position, Shape shape, const Position& goal) {
  Position labelling = relabelled(position, goal, labelled_goal(goal));
  if (Solvability(shape, labelled_goal(goal)).check(labelling).solvable) {
    return labelling;
  }
  std::map<Tile, Cell> first_cells;
  Cell cell = 0;
  while (first_cells.emplace(position[cell], cell).second) {
    ++cell;
  }
  labelling.exchange(first_cells.at(position[cell]), cell);
  return labelling;
}

Solution moves_along(std::span<const Cell> path, Metric metric) {
  Solution solution;
  for (std::size_t index = 1; index < path.size(); ++index) {
    const bool goes_straight = index > 1 && path[index] + path[index - 2] == 2 * path[index - 1];
    if (metric == Metric::single_tile || !goes_straight) {
      solution.emplace_back();
    }
    solution.back().push_back(path[index]);
  }
  return solution;
}

}  // namespace

std::optional<Solution> quick_solution(const Position& position, Shape shape, const Position& goal,
                                       Metric metric) {
  if (shape.rows > max_quick_side || shape.columns > max_quick_side) {
    throw InputError(
        fmt::format("board {0} is too large: the limit is {1}x{1}", to_string(shape), max_quick_side));
  }
  if (!Solvability(shape, goal).check(position).solvable) {
    return std::nullopt;
  }
  if (position == goal) {
    return Solution();
  }
  // The way to the goal leads through the position that the goal becomes when its blank goes to the last
  // cell.
  const Graph graph = Graph::of_board(shape);
  TileMover from_goal(shape, graph, labelled_goal(goal));
  from_goal.move_blank(shape.cells() - 1);

  TileMover mover(shape, graph, solvable_labelling(position, shape, goal));
  if (shape.rows > 1 && shape.columns > 1) {
    place_tiles(mover, shape, from_goal.position());
  }
  mover.move_blank(shape.cells() - 1);
  std::for_each(from_goal.path().rbegin() + 1, from_goal.path().rend(), [&](Cell cell) { mover.step(cell); });

  Solution solution = moves_along(mover.path(), metric);
  replay(solution, position, goal, graph, metric);
  return solution;
}

}  // namespace tilecensus
