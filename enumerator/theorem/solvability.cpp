// On a flat board, a move along a row changes neither N1 nor N2. A move along a column carries one tile past
// (columns - 1) others and changes N2 by one. So N1 keeps its parity when the width is odd, and N1 + N2 does
// when it is even.
#include "tilecensus/solvability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <span>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "enumerator/theorem/wilson.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

std::vector<Tile> without_blank(std::span<const Tile> all) {
  std::vector<Tile> tiles(all.begin(), all.end());
  std::erase(tiles, Tile::blank);
  return tiles;
}

/// In n log n time: a Fenwick tree counts the later tiles that are below each tile.
std::uint64_t count_inversions(const Position& position) {
  std::vector<std::uint32_t> later(number(std::ranges::max(position.tiles())) + 1);
  std::uint64_t inversions = 0;
  for (Cell cell = position.cells(); cell-- > 0;) {
    if (cell == position.blank()) {
      continue;
    }
    for (std::size_t node = number(position[cell]) - 1; node > 0; node &= node - 1) {
      inversions += later[node];
    }
    for (std::size_t node = number(position[cell]); node < later.size(); node += node & ~(node - 1)) {
      ++later[node];
    }
  }
  return inversions;
}

/// A 2-connected part, with the tiles on its vertices. Both lists have one blank.
struct Filling {
  const GraphPart& part;
  std::string subject;  ///< what a sentence calls the part
  std::vector<Tile> here;
  std::vector<Tile> goal;
};

struct Finding {
  bool solvable = false;
  std::vector<std::string> sentences;
};

std::vector<Tile> tiles_on(const GraphPart& part, const Position& position) {
  return transformed(part.cells, [&](Cell cell) { return position[cell]; });
}

std::string tile_list(std::span<const Tile> tiles) {
  return fmt::format("{}", fmt::join(transformed(without_blank(tiles), number), " "));
}

/// Read round a cycle without the blank, from the tile that gives the least list.
std::vector<Tile> cyclic_order(const Graph& cycle, const std::vector<Tile>& tiles) {
  std::vector<Tile> order;
  Cell previous = cycle.neighbours(0).back();
  for (Cell vertex = 0; order.size() < tiles.size();) {
    order.push_back(tiles[vertex]);
    const std::span<const Cell> ways = cycle.neighbours(vertex);
    previous = std::exchange(vertex, ways.front() == previous ? ways.back() : ways.front());
  }
  std::erase(order, Tile::blank);
  std::vector<Tile> least = order;
  for (std::size_t turn = 1; turn < order.size(); ++turn) {
    std::rotate(order.begin(), order.begin() + 1, order.end());
    least = std::min(least, order);
  }
  return least;
}

/// The fewest swaps of any two entries that turn one list of distinct tiles into the other.
std::size_t swaps_between(std::vector<Tile> tiles, const std::vector<Tile>& goal) {
  std::size_t swaps = 0;
  for (Cell vertex = 0; vertex < tiles.size(); ++vertex) {
    if (tiles[vertex] != goal[vertex]) {
      std::swap(tiles[vertex], tiles[index_in(tiles, goal[vertex])]);
      ++swaps;
    }
  }
  return swaps;
}

/// The part must have one. An edge whose ends are equally far from vertex 0 closes it: their ways there meet.
std::vector<Cell> odd_cycle_in(const GraphPart& part) {
  const Graph& graph = part.graph;
  const auto distances = graph.distances_from(0);
  const auto distance = [&](Cell vertex) { return distances[vertex]; };
  const std::vector<Edge> edges = graph.edges();
  auto [left, right] = *std::ranges::find_if(
      edges, [&](const Edge& edge) { return distance(edge.first) == distance(edge.second); });
  std::vector<Cell> cycle;
  while (left != right) {
    cycle.insert(cycle.begin(), part.cells[left]);
    cycle.push_back(part.cells[right]);
    left = std::ranges::min(graph.neighbours(left), {}, distance);
    right = std::ranges::min(graph.neighbours(right), {}, distance);
  }
  cycle.insert(cycle.begin(), part.cells[left]);
  return cycle;
}

Finding judge_cycle(const Filling& filling) {
  const std::vector<Tile> here = cyclic_order(filling.part.graph, filling.here);
  const std::vector<Tile> goal = cyclic_order(filling.part.graph, filling.goal);
  return {here == goal,
          {filling.subject + " is a cycle, so the order of the tiles round it decides.",
           fmt::format("That is {} here, and {} in the goal.", tile_list(here), tile_list(goal))}};
}

Finding judge_bipartite(const Filling& filling) {
  const std::string theorem =
      filling.subject +
      " is 2-connected, bipartite and not a cycle, so by Wilson's theorem only parity matters.";
  if (different_values(filling.goal).size() < filling.goal.size()) {
    return {true, {theorem, "Swapping two alike tiles flips the parity and changes nothing else."}};
  }
  const std::size_t swaps = swaps_between(filling.here, filling.goal);
  const auto distances = filling.part.graph.distances_from(index_in(filling.goal, Tile::blank));
  const std::size_t steps = distances[index_in(filling.here, Tile::blank)].value_or(0);
  const bool is_even = (swaps + steps) % 2 == 0;
  return {is_even,
          {theorem,
           fmt::format(
               "S = {} (swaps of any two cells that give the goal), D = {} (the blank's distance from home).",
               swaps, steps),
           fmt::format("A move changes each by one. S + D is {} here and even in the goal.",
                       is_even ? "even" : "odd")}};
}

}  // namespace

/// Solvability on a wrapped board or a graph. The group of the blank's round trips decides it, but nobody can
/// check that by hand. So Wilson's theorem decides it again, in words. Positions must have the goal's tiles.
class GraphSolvability {
 public:
  explicit GraphSolvability(const Puzzle& puzzle)
      : puzzle_(puzzle), component_(puzzle), parts_(parts_of(puzzle.graph())) {}

  [[nodiscard]] bool is_solvable(const Position& position) const { return component_.contains(position); }

  [[nodiscard]] const GoalComponent& component() const { return component_; }

  /// Sentences. Throws CheckError if they would lead to another verdict.
  [[nodiscard]] std::vector<std::string> reasons(const Position& position) const {
    const Finding finding = parts_.size() == 1 ? judge_whole(position) : judge_by_parts(position);
    if (finding.solvable != is_solvable(position)) {
      throw CheckError(fmt::format("Wilson's theorem and the blank's round trips disagree on {}",
                                   puzzle_.format(position)));
    }
    return finding.sentences;
  }

 private:
  [[nodiscard]] Finding judge_whole(const Position& position) const {
    const GraphPart& whole = parts_.front();
    const bool must_walk = whole.kind == WilsonCase::theta_zero;
    const std::vector<Tile> here = tiles_on(whole, must_walk ? component_.walked_home(position) : position);
    Finding finding =
        judge({whole, puzzle_.shape() ? "The board" : "The graph", here, tiles_on(whole, puzzle_.goal())});
    if (must_walk) {
      finding.sentences.insert(finding.sentences.begin(), walk_home(position));
    }
    return finding;
  }

  /// The blank enters a part by the cell that is nearest to its home. Whenever it is back home, the part's
  /// other cells have their earlier tiles in some order. So each part is a puzzle with its blank on that
  /// entrance.
  [[nodiscard]] Finding judge_by_parts(const Position& position) const {
    const Position at_home = component_.walked_home(position);
    const auto distances = puzzle_.graph().distances_from(puzzle_.goal().blank());
    const std::vector<std::string> opening{walk_home(position),
                                           "Cut vertices divide the graph into 2-connected parts, and the "
                                           "blank's round trips keep each tile in its part."};
    Finding all{true, opening};
    all.sentences.emplace_back("Each part has the goal's tiles.");
    for (const GraphPart& part : parts_) {
      const auto entrance =
          std::ranges::min_element(part.cells, {}, [&](Cell cell) { return distances[cell]; });
      std::vector<Cell> inner = part.cells;
      std::erase(inner, *entrance);
      const std::string subject =
          fmt::format("The part on {}, with its entrance {},", names_of(inner), puzzle_.cell_name(*entrance));
      Filling filling{part, subject, tiles_on(part, at_home), tiles_on(part, puzzle_.goal())};
      filling.here[entrance - part.cells.begin()] = Tile::blank;
      filling.goal[entrance - part.cells.begin()] = Tile::blank;
      Finding finding{true, {}};
      if (!std::ranges::is_permutation(filling.here, filling.goal)) {
        finding = {false,
                   {fmt::format("The part on {} has {} here, and {} in the goal.", names_of(inner),
                                tile_list(filling.here), tile_list(filling.goal))}};
      } else if (filling.here != filling.goal) {
        finding = judge(filling);
      }
      if (!finding.solvable) {
        finding.sentences.insert(finding.sentences.begin(), opening.begin(), opening.end());
        return finding;
      }
      all.sentences.insert(all.sentences.end(), finding.sentences.begin(), finding.sentences.end());
    }
    return all;
  }

  /// Both lists must have the same tiles.
  [[nodiscard]] Finding judge(const Filling& filling) const {
    switch (filling.part.kind) {
      case WilsonCase::trivial:
        return {true, {"There is at most one tile."}};
      case WilsonCase::cycle:
        return judge_cycle(filling);
      case WilsonCase::theta_zero:
        return judge_theta_zero(filling);
      case WilsonCase::bipartite:
        return judge_bipartite(filling);
      case WilsonCase::odd_cycle:
        break;
    }
    return {true,
            {fmt::format("{} is 2-connected, and has a cycle of odd length: {}.", filling.subject,
                         names_of(odd_cycle_in(filling.part))),
             "It is neither a cycle itself nor theta-0, so by Wilson's theorem every order of its tiles is "
             "solvable."}};
  }

  /// The blank must be home. The group of theta-0 takes any three tiles to any three cells in one way only.
  [[nodiscard]] Finding judge_theta_zero(const Filling& filling) const {
    const std::vector<Tile> here = without_blank(filling.here);
    std::vector<Cell> cells = filling.part.cells;
    std::erase(cells, filling.part.cells[index_in(filling.here, Tile::blank)]);
    const auto can_reach_goal = [&](const std::vector<Tile>& tiles) {
      std::vector<std::uint32_t> numbers = transformed(puzzle_.goal().tiles(), number);
      for (std::size_t place = 0; place < cells.size(); ++place) {
        numbers[cells[place]] = number(tiles[place]);
      }
      return is_solvable(Position(numbers, Tiles::alike));
    };

    std::vector<Tile> order = here;
    const std::span<Tile> last_three = std::span(order).last(3);
    std::ranges::sort(last_three);
    std::string endings;
    do {
      if (can_reach_goal(order)) {
        endings += (endings.empty() ? "" : " or ") + tile_list(last_three);
      }
    } while (std::ranges::next_permutation(last_three).found);
    return {
        can_reach_goal(here),
        {filling.subject +
             " is theta-0, the exception in Wilson's theorem: any three tiles decide the order of the rest.",
         fmt::format("With {} on {}, there must be {} on {}. Here there is {}.",
                     tile_list(std::span(here).first(3)), names_of({cells.begin(), cells.begin() + 3}),
                     endings, names_of({cells.begin() + 3, cells.end()}),
                     tile_list(std::span(here).last(3)))}};
  }

  [[nodiscard]] std::string walk_home(const Position& position) const {
    const Position at_home = component_.walked_home(position);
    return at_home == position ? "The blank is home."
                               : fmt::format("Walking the blank home gives {}.", puzzle_.format(at_home));
  }

  [[nodiscard]] std::string names_of(const std::vector<Cell>& cells) const {
    const auto names = transformed(cells, [&](Cell cell) { return puzzle_.cell_name(cell); });
    return fmt::format("{} {}", cells.size() == 1 ? "cell" : "cells", fmt::join(names, " "));
  }

  Puzzle puzzle_;
  GoalComponent component_;
  std::vector<GraphPart> parts_;
};

Solvability::Solvability(Shape shape, Position goal) : shape_(shape), goal_(std::move(goal)) {
  if (goal_.cells() != shape.cells()) {
    throw InputError(
        fmt::format("a position of {} cells does not fit a puzzle of {}", goal_.cells(), shape.cells()));
  }
  goal_parity_ = check(goal_).parity;
}

Solvability::Solvability(const Puzzle& puzzle)
    : Solvability(puzzle.shape().value_or(Shape{1, puzzle.cells()}), puzzle.goal()) {
  if (!puzzle.shape() || puzzle.topology() != Topology::plane) {
    on_graph_ = std::make_shared<GraphSolvability>(puzzle);
  }
}

SolvabilityVerdict Solvability::check(const Position& position) const {
  require_same_tiles(position, goal_);
  SolvabilityVerdict verdict{.inversions = count_inversions(position),
                             .blank_row = position.blank() / shape_.columns + 1,
                             .goal_parity = goal_parity_};
  verdict.parity = (verdict.inversions + (shape_.columns % 2 == 0 ? verdict.blank_row : 0)) % 2;
  if (on_graph_) {
    verdict.criterion = Criterion::group;
    verdict.solvable = on_graph_->is_solvable(position);
  } else if (shape_.rows == 1 || shape_.columns == 1) {
    verdict.criterion = Criterion::tile_order;
    verdict.solvable = without_blank(position.tiles()) == without_blank(goal_.tiles());
  } else if (goal_.has_alike_tiles()) {
    verdict.criterion = Criterion::alike_tiles;
    verdict.solvable = true;
  } else {
    verdict.solvable = verdict.parity == verdict.goal_parity;
  }
  return verdict;
}

std::vector<std::string> Solvability::reasons(const Position& position) const {
  require_same_tiles(position, goal_);
  return on_graph_ ? on_graph_->reasons(position) : std::vector<std::string>();
}

Position Solvability::random_position(std::mt19937_64& random) const {
  if (on_graph_) {
    return on_graph_->component().random_position(random);
  }
  std::vector<std::uint32_t> numbers = transformed(without_blank(goal_.tiles()), number);
  if (shape_.rows > 1 && shape_.columns > 1) {
    shuffle_portably(numbers, random);
  }
  numbers.insert(numbers.begin() + static_cast<std::ptrdiff_t>(random() % goal_.cells()), 0);
  Position position(numbers, Tiles::alike);
  if (!check(position).solvable) {
    // Swapping two tiles pairs the unsolvable positions with the solvable ones.
    const Cell first = position.blank() < 2 ? 2 : 0;
    position.exchange(first, first + 1);
  }
  return position;
}

std::vector<std::pair<Tile, Tile>> inverted_pairs(const Position& position, std::size_t limit) {
  const std::vector<Tile> tiles = without_blank(position.tiles());
  // Knowing the least tile from each place on, only tiles that have a pair need a scan.
  std::vector<Tile> least_from(tiles.size() + 1, Tile{std::numeric_limits<std::uint32_t>::max()});
  for (std::size_t place = tiles.size(); place-- > 0;) {
    least_from[place] = std::min(tiles[place], least_from[place + 1]);
  }
  std::vector<std::pair<Tile, Tile>> pairs;
  for (std::size_t first = 0; first < tiles.size(); ++first) {
    for (std::size_t second = first + 1; pairs.size() < limit && least_from[second] < tiles[first];
         ++second) {
      if (tiles[second] < tiles[first]) {
        pairs.emplace_back(tiles[first], tiles[second]);
      }
    }
  }
  return pairs;
}

}  // namespace tilecensus
