// Puzzles that the tests of components share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tilecensus/puzzle.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {

/// Every board of up to that many cells, either way round, in every topology.
inline std::vector<Puzzle> boards_up_to(std::size_t cells) {
  std::vector<Puzzle> puzzles;
  for (std::size_t rows = 1; rows <= cells; ++rows) {
    for (std::size_t columns = 1; rows * columns <= cells; ++columns) {
      for (const auto topology : {Topology::plane, Topology::cylinder, Topology::torus, Topology::mobius}) {
        puzzles.emplace_back(Shape{rows, columns}, topology);
      }
    }
  }
  return puzzles;
}

/// A hexagon, and a centre that is joined to two opposite corners.
inline Puzzle theta_zero() {
  return Puzzle(Graph(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}, {6, 0}, {6, 3}}));
}

/// A flat board on which a tile may also slide across the top left square.
inline Puzzle with_diagonal(Shape shape) {
  std::vector<Edge> edges = Graph::of_board(shape).edges();
  edges.emplace_back(0, shape.columns + 1);
  return Puzzle(Graph(shape.cells(), edges));
}

/// N1, N2 and the invariant of a position on a flat board.
inline SolvabilityVerdict working(const Position& position, Shape shape) {
  return Solvability(shape, position).check(position);
}

inline std::uint64_t inversions_in(const Position& position) {
  return working(position, {1, position.cells()}).inversions;
}

}  // namespace tilecensus
