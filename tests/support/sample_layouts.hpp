#pragma once

#include <random>
#include <vector>

#include "enumerator/layout/layout.hpp"

namespace tilecensus {

/// Every kind of layout: halved and whole, with several groups, with each class size and kind of move.
inline const std::vector<Layout>& sample_layouts() {
  static const std::vector<Layout> layouts = [] {
    const Puzzle fifteen({4, 4});
    const std::vector<std::pair<Puzzle, LayoutOptions>> samples{
        {Puzzle({1, 2}), {}},
        {Puzzle({2, 3}), {}},
        {Puzzle({3, 3}), {}},
        {Puzzle({3, 4}), {.halve = false}},
        {Puzzle({3, 4}, Topology::mobius), {.variant = 1}},
        {Puzzle({2, 7}, Topology::plane, Metric::multi_tile), {}},
        {Puzzle({3, 5}).with_goal(Position::ordered(15, 2)), {}},
        {Puzzle({3, 6}).with_goal(Position::ordered(18, 6)), {}},
        {Puzzle({2, 9}, Topology::cylinder), {}},
        {Puzzle({4, 4}, Topology::torus), {}},
        {Puzzle({4, 4}, Topology::torus), {.variant = 2}},
        {Puzzle({3, 5}, Topology::torus), {}},
        {fifteen, {}},
        {fifteen, {.halve = false, .symmetry = false}},
        {fifteen.with_goal(Position::ordered(16, 6)), {.variant = 2}},
        {Puzzle({4, 4}, Topology::plane, Metric::multi_tile), {}}};
    std::vector<Layout> built;
    built.reserve(samples.size());
    for (const auto& [puzzle, options] : samples) {
      built.emplace_back(puzzle, choose_layout(puzzle, options));
    }
    return built;
  }();
  return layouts;
}

/// The usual layout with the classes after the axes fixed too, as a puzzle of 18 cells has it.
inline LayoutSpec with_further_fixed_classes(const Puzzle& puzzle) {
  LayoutSpec spec = choose_layout(puzzle);
  spec.fixed_classes = {bit_axis};
  for (std::size_t further = axis_count; further < spec.classes.size(); ++further) {
    spec.fixed_classes.push_back(further);
  }
  return spec;
}

inline Position random_reachable(const Puzzle& puzzle, std::mt19937& random) {
  Position position = puzzle.goal();
  for (std::size_t steps = 300 + random() % 2; steps > 0; --steps) {
    const std::span<const Move> moves = puzzle.moves(position.blank());
    position = after(position, moves[random() % moves.size()]);
  }
  return position;
}

}  // namespace tilecensus
