// Backtracking with colour refinement. The cells are coloured twice, as sources and as images, and a cell
// can only go to one of its own colour. Choosing an image gives both cells a new colour, and each cell then
// takes on its neighbours' colours until no more cells are told apart. A wrong choice shows almost at once,
// as a colour that is commoner on one side.
#include "enumerator/puzzle/symmetries.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstdint>

#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

/// By cell. They are hashes: two that collide cost time, but admit no false symmetry.
using Colours = std::vector<std::uint64_t>;

std::uint64_t mixed(std::uint64_t colour, std::uint64_t other) {
  return XXH3_64bits_withSeed(&colour, sizeof colour, other);
}

bool keeps_edges(const Graph& graph, const Symmetry& images) {
  const auto image_of = [&](const Edge& edge) { return Edge(images[edge.first], images[edge.second]); };
  return Graph(graph.cells(), transformed(graph.edges(), image_of)).edges() == graph.edges();
}

/// Joins the cells whose tiles are alike.
Graph graph_of_alike_tiles(const Position& goal) {
  std::vector<Edge> edges;
  for (Cell first = 0; first < goal.cells(); ++first) {
    for (Cell second = 0; second < first; ++second) {
      if (goal[first] == goal[second]) {
        edges.emplace_back(first, second);
      }
    }
  }
  return {goal.cells(), edges};
}

/// Finds the maps of the cells that keep the edges of each of some graphs.
struct SymmetrySearch {
  std::vector<Graph> graphs;
  std::size_t most = 1;

  [[nodiscard]] std::vector<Symmetry> taking(Cell from, Cell to) const {
    const Colours none(graphs.front().cells());
    Symmetry images;
    std::vector<Symmetry> found;
    extend(singled_out(none, from), singled_out(none, to), images, found);
    return found;
  }

  /// The colours once `chosen` has one of its own.
  [[nodiscard]] Colours singled_out(Colours colours, Cell chosen) const {
    colours[chosen] = mixed(colours[chosen], 1);
    for (std::size_t before = 0; before < different_values(colours).size();) {
      before = different_values(colours).size();
      for (const Graph& graph : graphs) {
        Colours around(colours.size());
        for (const auto& [first, second] : graph.edges()) {
          around[first] += colours[second];
          around[second] += colours[first];
        }
        std::ranges::transform(colours, around, colours.begin(), mixed);
      }
    }
    return colours;
  }

  /// Tries every image for the first cell that has none.
  // NOLINTNEXTLINE(misc-no-recursion): one level for each cell
  void extend(const Colours& sources, const Colours& targets, Symmetry& images,
              std::vector<Symmetry>& found) const {
    if (ascending(sources) != ascending(targets)) {
      return;
    }
    const std::size_t cells = sources.size();
    const Cell cell = images.size();
    if (cell == cells) {
      const auto is_kept = [&](const Graph& graph) { return keeps_edges(graph, images); };
      if (std::ranges::all_of(graphs, is_kept)) {
        found.push_back(images);
      }
      return;
    }
    for (std::size_t step = 0; step < cells && found.size() < most; ++step) {
      const Cell image = (cell + step) % cells;
      if (targets[image] == sources[cell] && std::ranges::count(images, image) == 0) {
        images.push_back(image);
        extend(singled_out(sources, cell), singled_out(targets, image), images, found);
        images.pop_back();
      }
    }
  }
};

}  // namespace

std::vector<Symmetry> symmetries_taking(const Puzzle& puzzle, Cell from, Cell to, std::size_t most) {
  return SymmetrySearch{{puzzle.graph()}, most}.taking(from, to);
}

std::vector<Symmetry> symmetries_of_goal(const Puzzle& puzzle, std::size_t most) {
  const Position& goal = puzzle.goal();
  const SymmetrySearch search{{puzzle.graph(), graph_of_alike_tiles(goal)}, most + 1};
  std::vector<Symmetry> group = search.taking(goal.blank(), goal.blank());
  if (group.size() > most) {
    // All that fix the cells up to a given one are found before any other, and they are a subgroup.
    const Cell moved = *std::ranges::mismatch(group.front(), group.back()).in1;
    std::erase_if(group, [&](const Symmetry& symmetry) { return symmetry[moved] != moved; });
  }
  return group;
}

bool is_group_of_goal(const Puzzle& puzzle, const std::vector<Symmetry>& group) {
  const Symmetry identity = indices_below(puzzle.cells());
  const Cell blank = puzzle.goal().blank();
  const auto is_symmetry = [&](const Symmetry& images) {
    return ascending(images) == identity && images[blank] == blank && keeps_edges(puzzle.graph(), images);
  };
  const auto permutes_group = [&](const Symmetry& first) {
    const auto products = transformed(group, [&](const Symmetry& second) { return composed(first, second); });
    return ascending(products) == different_values(group);
  };
  return index_in(group, identity) == 0 && !group.empty() && !puzzle.goal().has_alike_tiles() &&
         std::ranges::all_of(group, is_symmetry) && std::ranges::all_of(group, permutes_group);
}

Symmetry composed(const Symmetry& first, const Symmetry& second) {
  return transformed(first, [&](Cell cell) { return second[cell]; });
}

std::vector<Tile> renamed_tiles(const Position& goal, const Symmetry& symmetry) {
  std::vector<Tile> images(number(std::ranges::max(goal.tiles())) + 1);
  for (Cell cell = 0; cell < symmetry.size(); ++cell) {
    images[number(goal[cell])] = goal[symmetry[cell]];
  }
  return images;
}

std::vector<Cell> distinct_cells(const Graph& graph) {
  const SymmetrySearch search{{graph}};
  std::vector<Cell> distinct;
  for (Cell cell = 0; cell < graph.cells(); ++cell) {
    if (std::ranges::all_of(distinct, [&](Cell earlier) { return search.taking(earlier, cell).empty(); })) {
      distinct.push_back(cell);
    }
  }
  return distinct;
}

}  // namespace tilecensus
