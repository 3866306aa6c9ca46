#include "enumerator/theorem/solvable.hpp"

#include <fmt/core.h>

#include <utility>

#include "enumerator/theorem/parity.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

void require_fit(const Position& position, Shape shape) {
  if (position.cells() != shape.cells()) {
    throw InputError(
        fmt::format("a position of {} cells does not fit a puzzle of {}", position.cells(), shape.cells()));
  }
}

}  // namespace

Solvability::Solvability(Shape shape, Position goal) : shape_(shape), goal_(std::move(goal)) {
  require_fit(goal_, shape_);
  goal_parity_ = parity_invariant(goal_, shape_);
}

Solvability::Solvability(const Puzzle& puzzle)
    : Solvability(puzzle.shape().value_or(Shape{1, puzzle.cells()}), puzzle.goal()) {
  if (!puzzle.shape() || puzzle.topology() != Topology::plane) {
    component_.emplace(puzzle);
  }
}

Criterion Solvability::criterion() const {
  if (component_) {
    return Criterion::group;
  }
  return shape_.rows == 1 || shape_.columns == 1 ? Criterion::tile_order : Criterion::parity;
}

bool Solvability::is_solvable(const Position& position) const {
  require_fit(position, shape_);
  if (component_) {
    return component_->contains(position);
  }
  if (criterion() == Criterion::tile_order) {
    return tiles_in_order(position) == tiles_in_order(goal_);
  }
  return parity_invariant(position, shape_) == goal_parity_;
}

}  // namespace tilecensus
