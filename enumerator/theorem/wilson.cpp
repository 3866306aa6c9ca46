#include "enumerator/theorem/wilson.hpp"

#include <algorithm>

#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

/// A 2-connected graph of 7 vertices and 8 edges is three paths between two hubs. In theta-0 their
/// lengths are 2, 3 and 3; the only other choice without a direct edge, 2, 2 and 4, is bipartite.
bool is_theta_zero(const Graph& graph) {
  const auto joins_hubs = [&](const Edge& edge) {
    return graph.neighbours(edge.first).size() == 3 && graph.neighbours(edge.second).size() == 3;
  };
  const std::vector<Edge> edges = graph.edges();
  return graph.cells() == 7 && edges.size() == 8 && std::ranges::none_of(edges, joins_hubs) &&
         !graph.is_bipartite();
}

WilsonCase wilson_case(const Graph& graph) {
  if (graph.cells() < 3) {
    return WilsonCase::trivial;
  }
  if (graph.edges().size() == graph.cells()) {
    return WilsonCase::cycle;
  }
  if (is_theta_zero(graph)) {
    return WilsonCase::theta_zero;
  }
  return graph.is_bipartite() ? WilsonCase::bipartite : WilsonCase::odd_cycle;
}

GraphPart part_on(const std::vector<Cell>& cells, const Graph& whole) {
  std::vector<Edge> edges;
  for (Cell first = 0; first < cells.size(); ++first) {
    for (Cell second = 0; second < first; ++second) {
      if (std::ranges::binary_search(whole.neighbours(cells[first]), cells[second])) {
        edges.emplace_back(first, second);
      }
    }
  }
  const Graph graph(cells.size(), edges);
  return {cells, graph, wilson_case(graph)};
}

}  // namespace

std::vector<GraphPart> parts_of(const Graph& graph) {
  std::vector<std::vector<Cell>> pieces{indices_below(graph.cells())};
  // Take each vertex out in turn. A piece that falls apart is split, and both sides keep the vertex.
  for (Cell cut = 0; cut < graph.cells(); ++cut) {
    std::vector<Edge> edges = graph.edges();
    std::erase_if(edges, [&](const Edge& edge) { return edge.first == cut || edge.second == cut; });
    const Graph rest(graph.cells(), edges);
    for (std::size_t next = 0; next < pieces.size(); ++next) {
      std::vector<Cell> far_side = pieces[next];
      const auto distances =
          rest.distances_from(far_side.front() == cut ? far_side.back() : far_side.front());
      std::erase_if(far_side, [&](Cell cell) { return distances[cell].has_value(); });
      if (far_side.size() > 1) {
        std::erase_if(pieces[next], [&](Cell cell) { return cell != cut && !distances[cell]; });
        pieces.push_back(far_side);
      }
    }
  }
  return transformed(pieces, [&](const std::vector<Cell>& cells) { return part_on(cells, graph); });
}

}  // namespace tilecensus
