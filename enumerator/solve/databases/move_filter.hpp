// Keeps a depth-first search from most of the repeats that it would meet.
//
// Of all short paths of the blank that have the same effect, only the first of the shortest is allowed. So a
// move is never undone, and a 2x2 square is not gone round both ways. Every part of the first shortest
// solution is such a path, so that solution is never lost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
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
  MoveFilter(const Puzzle& puzzle, std::size_t paths);

  [[nodiscard]] static State start(Cell blank) { return static_cast<State>(blank); }
  [[nodiscard]] std::span<const Step> steps(State state) const {
    return {steps_.data() + first_step_[state], steps_.data() + first_step_[state + 1]};
  }

 private:
  std::vector<Step> steps_;
  std::vector<std::uint32_t> first_step_{0};
};

}  // namespace tilecensus
