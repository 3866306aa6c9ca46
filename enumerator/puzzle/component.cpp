#include "enumerator/puzzle/component.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "enumerator/puzzle/labelling.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

std::vector<Move> shortest_ways_to(Cell home, const Graph& graph) {
  const auto distances = graph.distances_from(home);
  std::vector<Move> ways(graph.cells());
  for (Cell start = 0; start < graph.cells(); ++start) {
    for (Cell cell = start; cell != home;) {
      cell = std::ranges::min(graph.neighbours(cell), {}, [&](Cell next) { return distances[next]; });
      ways[start].push_back(cell);
    }
  }
  return ways;
}

}  // namespace

void require_few_cells_if_alike(const Puzzle& puzzle) {
  if (puzzle.goal().has_alike_tiles() && puzzle.cells() > max_cells) {
    throw InputError(
        fmt::format("the puzzle has {} cells: with alike tiles, components are found on up to {} cells",
                    puzzle.cells(), max_cells));
  }
}

GoalComponent::GoalComponent(const Puzzle& puzzle)
    : goal_(puzzle.goal()),
      way_home_(shortest_ways_to(goal_.blank(), puzzle.graph())),
      rarest_first_(goal_.tiles().begin(), goal_.tiles().end()),
      round_trips_(puzzle.cells()) {
  require_few_cells_if_alike(puzzle);
  std::ranges::sort(rarest_first_, {},
                    [&](Tile tile) { return std::pair(std::ranges::count(goal_.tiles(), tile), tile); });
  const Position numbered = labelled_goal(goal_);
  // Any round trip is a product of these: out along the tree, across one edge, and home along the tree.
  for (const auto& [near_end, far_end] : puzzle.graph().edges()) {
    // The way out starts on the blank's own cell, which moves nothing.
    Move trip(way_home_[near_end].rbegin(), way_home_[near_end].rend());
    trip.push_back(near_end);
    trip.push_back(far_end);
    round_trips_.add_generator(Permutation(homes_of(walked_home(after(numbered, trip)), numbered)));
  }
  // The way home pairs the positions with the blank on any one cell with those that have it at home.
  if (is_searchable(puzzle)) {
    size_ = goal_.cells() * (goal_.has_alike_tiles() ? orbit_of(goal_).size : round_trips_.order());
  }
}

std::uint64_t GoalComponent::size() const {
  if (goal_.cells() > max_searched_cells) {
    throw InputError(
        fmt::format("the puzzle has {} cells: the limit is {} cells", goal_.cells(), max_searched_cells));
  }
  return size_;
}

bool GoalComponent::contains(const Position& position) const {
  require_same_tiles(position, goal_);
  if (!goal_.has_alike_tiles()) {
    return round_trips_.contains(Permutation(homes_of(walked_home(position), goal_)));
  }
  return size_ == arrangements(goal_) || orbit_of(position).least == orbit_of(goal_).least;
}

// Equally many round trips lead to each position that has the blank at home, also if tiles are alike.
Position GoalComponent::random_position(std::mt19937_64& random) const {
  const Permutation trip = round_trips_.random_member(random);
  const auto number_on = [&](Cell cell) { return number(goal_[trip(cell)]); };
  const Cell blank = random() % goal_.cells();
  Move way_out(way_home_[blank].rbegin(), way_home_[blank].rend());
  way_out.push_back(blank);
  return after(Position(transformed(indices_below(goal_.cells()), number_on), Tiles::alike), way_out);
}

Orbit GoalComponent::orbit_of(const Position& position) const {
  const Position at_home = walked_home(position);
  Colouring colouring{};
  for (Cell cell = 0; cell < at_home.cells(); ++cell) {
    colouring.at(cell) = static_cast<std::uint8_t>(index_in(rarest_first_, at_home[cell]));
  }
  return round_trips_.orbit_of(colouring);
}

Position GoalComponent::walked_home(const Position& position) const {
  return after(position, way_home_[position.blank()]);
}

}  // namespace tilecensus
