// Wilson's theorem covers 2-connected graphs. It extends to the others because no tile passes a cut vertex
// for good: the blank rearranges each 2-connected part on its own, so the parts' arrangements multiply.
#include "enumerator/theorem/theory.hpp"

#include <cstdint>
#include <vector>

#include "enumerator/theorem/cycle_index.hpp"
#include "enumerator/theorem/wilson.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

Theory theory_of_part(const GraphPart& part) {
  switch (part.kind) {
    case WilsonCase::trivial:
      return {1, "there is at most one tile"};
    case WilsonCase::cycle:
      return {mpz_class::factorial(part.cells.size() - 2), "Wilson's theorem, for a cycle"};
    case WilsonCase::theta_zero:
      return {6, "Wilson's theorem, for the exceptional graph theta-0"};
    case WilsonCase::bipartite:
      return {2, "Wilson's theorem, for a bipartite graph"};
    case WilsonCase::odd_cycle:
      break;
  }
  return {1, "Wilson's theorem, for a graph with an odd cycle"};
}

/// Divides all orders of the tiles around a fixed blank by those that the parts allow between them.
Theory theory_by_parts(const Graph& graph) {
  const std::vector<GraphPart> parts = parts_of(graph);
  if (parts.size() == 1) {
    return theory_of_part(parts.front());
  }
  mpz_class components = mpz_class::factorial(graph.cells() - 1);
  for (const GraphPart& part : parts) {
    components /= mpz_class::factorial(part.cells.size() - 1) / theory_of_part(part).components;
  }
  const bool is_tree = graph.edges().size() + 1 == graph.cells();
  return {components, is_tree ? "tiles cannot pass each other on a line or a tree"
                              : "Wilson's theorem, for each 2-connected part"};
}

/// The permutations of its tiles that Wilson's theorem gives a part.
CycleIndex wilson_group(const GraphPart& part) {
  const std::size_t tiles = part.cells.size() - 1;
  if (part.kind == WilsonCase::trivial || part.kind == WilsonCase::cycle) {
    return rotations(tiles);
  }
  if (part.kind == WilsonCase::theta_zero) {
    // PGL(2,5), on the six points of its projective line.
    return {{{1, 1, 1, 1, 1, 1}, 1}, {{1, 1, 2, 2}, 15}, {{2, 2, 2}, 10}, {{3, 3}, 20},
            {{1, 1, 4}, 30},         {{1, 5}, 24},       {{6}, 20}};
  }
  CycleIndex group = all_permutations(tiles);
  if (part.kind == WilsonCase::bipartite) {
    std::erase_if(group, [&](const auto& entry) { return (tiles - entry.first.size()) % 2 == 1; });
  }
  return group;
}

Theory theory_with_alike_tiles(const Puzzle& puzzle) {
  CycleIndex group = all_permutations(0);
  for (const GraphPart& part : parts_of(puzzle.graph())) {
    group = side_by_side(group, wilson_group(part));
  }
  return {count_orbits(group, puzzle.goal()), "Wilson's theorem, and Burnside's lemma for the alike tiles"};
}

}  // namespace

Theory theory_of(const Puzzle& puzzle) {
  const Graph& graph = puzzle.graph();
  const Shape shape = puzzle.shape().value_or(Shape{1, puzzle.cells()});
  const bool is_flat_board = shape.rows >= 2 && shape.columns >= 2 && graph == Graph::of_board(shape);
  if (puzzle.goal().has_alike_tiles()) {
    return is_flat_board ? Theory{1, "the parity theorem: a swap of two alike tiles joins its two components"}
                         : theory_with_alike_tiles(puzzle);
  }
  const Solvability rule(shape, puzzle.goal());
  if (is_flat_board) {
    const auto value = [rule](const Position& position) { return rule.check(position).parity; };
    return {2, "the parity theorem",
            Invariant{shape.columns % 2 == 0 ? "the parity of N1 + N2" : "the parity of N1", value}};
  }
  Theory theory = theory_by_parts(graph);
  if (theory.components == 2 && graph.is_bipartite()) {
    // Every move swaps two cells' contents and takes the blank to the other colour.
    const auto value = [rule, distances = graph.distances_from(0)](const Position& position) {
      const std::uint64_t inversions_with_blank = rule.check(position).inversions + position.blank();
      return static_cast<unsigned>((inversions_with_blank + distances[position.blank()].value_or(0)) % 2);
    };
    theory.invariant = {"the permutation's parity plus the blank's colour", value};
  }
  return theory;
}

}  // namespace tilecensus
