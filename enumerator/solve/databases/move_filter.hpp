// Keeps a depth-first search from most of the repeats that it would meet.
//
// Of all short paths of the blank that have the same effect, only the first of the shortest is allowed. So a
// move is never undone, and a 2x2 square is not gone round both ways. Every part of the first shortest
// solution is such a path, so that solution is never lost.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "tilecensus/puzzle.hpp"

namespace tilecensus {

class MoveFilter {
 public:
  /// Stands for the latest moves.
  using State = std::uint32_t;

  /// An allowed move: number `move` of the blank on `blank`.
  struct Step {
    State next = 0;
    std::uint8_t blank = 0;
    std::uint8_t move = 0;
  };

  /// It looks at longer and longer paths, until it has seen `paths` of them.
  MoveFilter(const Puzzle& puzzle, std::size_t paths) {
    std::deque<Path> allowed(puzzle.cells());  // by state
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_set<std::string_view> effects(paths, &memory);
    // `step` is the one that the path's tail would take.
    const auto extend_if_new = [&](std::size_t state, Step step) {
      auto& effect = allowed.emplace_back(Path{allowed[state].effect, step.next}).effect;
      Cell blank = step.blank;
      for (const Cell cell : puzzle.moves(blank)[step.move]) {
        std::swap(effect.at(std::exchange(blank, cell)), effect.at(cell));
      }
      if (effects.insert({effect.data(), puzzle.cells()}).second) {
        steps_.push_back({static_cast<State>(allowed.size() - 1), step.blank, step.move});
      } else {
        allowed.pop_back();
      }
    };

    std::size_t state = 0;
    for (; state < puzzle.cells(); ++state) {
      auto& effect = allowed[state].effect;
      std::iota(effect.begin(), effect.end(), 1);
      effect[state] = 0;
      effects.insert({effect.data(), puzzle.cells()});
      std::uint8_t index = 0;
      for (const Move& move : puzzle.moves(state)) {
        extend_if_new(state, {start(move.back()), static_cast<std::uint8_t>(state), index++});
      }
      first_step_.push_back(static_cast<std::uint32_t>(steps_.size()));
    }
    // A path can go on only in ways in which its tail can.
    for (; state < allowed.size() && allowed.size() < paths; ++state) {
      const State tail = allowed[state].tail;
      for (std::size_t index = first_step_[tail]; index < first_step_[tail + 1]; ++index) {
        extend_if_new(state, steps_[index]);
      }
      first_step_.push_back(static_cast<std::uint32_t>(steps_.size()));
    }
    // A path that was not followed further forgets its first moves.
    for (Step& step : steps_) {
      while (step.next >= state) {
        step.next = allowed[step.next].tail;
      }
    }
  }

  [[nodiscard]] static State start(Cell blank) { return static_cast<State>(blank); }
  [[nodiscard]] std::span<const Step> steps(State state) const {
    return {steps_.data() + first_step_[state], steps_.data() + first_step_[state + 1]};
  }

 private:
  struct Path {
    /// For each cell, where its tile came from, counted from 1. The missing number tells the blank's start.
    std::array<char, max_solved_cells> effect;
    State tail;  ///< the path without its first move
  };

  std::vector<Step> steps_;
  std::vector<std::uint32_t> first_step_{0};
};

}  // namespace tilecensus
