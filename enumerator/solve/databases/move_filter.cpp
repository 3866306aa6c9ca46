#include "enumerator/solve/databases/move_filter.hpp"

#include <array>
#include <numeric>
#include <string_view>
#include <unordered_set>
#include <utility>

namespace tilecensus {
namespace {

/// For each cell, the cell that its tile came from.
using Effect = std::array<char, max_solved_cells>;

struct EffectHash {
  std::size_t operator()(const Effect& effect) const {
    return std::hash<std::string_view>()({effect.data(), effect.size()});
  }
};

struct AllowedPath {
  Effect effect{};
  Cell start = 0;
  Cell blank = 0;
  MoveFilter::State without_first_move = 0;
};

AllowedPath extended(AllowedPath path, const Move& move, MoveFilter::State without_first_move) {
  for (const Cell cell : move) {
    std::swap(path.effect.at(path.blank), path.effect.at(cell));
    path.blank = cell;
  }
  path.without_first_move = without_first_move;
  return path;
}

}  // namespace

MoveFilter::MoveFilter(const Puzzle& puzzle, std::size_t paths) {
  std::vector<AllowedPath> allowed;                                             // by state
  std::vector<std::unordered_set<Effect, EffectHash>> effects(puzzle.cells());  // by start
  const auto allow_if_new = [&](const AllowedPath& path) {
    const bool is_new = effects[path.start].insert(path.effect).second;
    if (is_new) {
      allowed.push_back(path);
    }
    return is_new;
  };

  Effect none{};
  std::iota(none.begin(), none.end(), 0);
  for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
    allow_if_new({.effect = none, .start = cell, .blank = cell});
  }
  for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
    std::uint8_t index = 0;
    for (const Move& move : puzzle.moves(cell)) {
      steps_.push_back({static_cast<State>(allowed.size()), static_cast<std::uint8_t>(cell), index++});
      allow_if_new(extended(allowed[cell], move, start(move.back())));
    }
    first_step_.push_back(static_cast<std::uint32_t>(steps_.size()));
  }

  // A path can go on only in ways in which its tail can.
  std::size_t state = puzzle.cells();
  for (; state < allowed.size() && allowed.size() < paths; ++state) {
    const State tail = allowed[state].without_first_move;
    for (std::size_t index = first_step_[tail]; index < first_step_[tail + 1]; ++index) {
      const Step step = steps_[index];
      if (allow_if_new(extended(allowed[state], puzzle.moves(step.blank)[step.move], step.next))) {
        steps_.push_back({static_cast<State>(allowed.size() - 1), step.blank, step.move});
      }
    }
    first_step_.push_back(static_cast<std::uint32_t>(steps_.size()));
  }

  // A path that was not followed further forgets its first moves.
  for (Step& step : steps_) {
    while (step.next >= state) {
      step.next = allowed[step.next].without_first_move;
    }
  }
}

}  // namespace tilecensus
