#include "tilecensus/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>

#include "tilecensus/errors.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

Graph::Graph(std::size_t cells, const std::vector<Edge>& edges) : neighbours_(cells) {
  for (const auto& [first, second] : edges) {
    if (first >= cells || second >= cells) {
      throw InputError(fmt::format("edge {}-{} leaves the graph's {} vertices", first, second, cells));
    }
    if (first != second) {
      neighbours_[first].push_back(second);
      neighbours_[second].push_back(first);
    }
  }
  for (std::vector<Cell>& list : neighbours_) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
}

Graph Graph::of_board(Shape shape, Topology topology) {
  const auto at = [&](std::size_t row, std::size_t column) { return row * shape.columns + column; };
  std::vector<Edge> edges;
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t column = 0; column < shape.columns; ++column) {
      if (column + 1 < shape.columns) {
        edges.emplace_back(at(row, column), at(row, column + 1));
      } else if (topology == Topology::mobius) {
        edges.emplace_back(at(row, column), at(shape.rows - 1 - row, 0));
      } else if (topology == Topology::cylinder || topology == Topology::torus) {
        edges.emplace_back(at(row, column), at(row, 0));
      }
      if (row + 1 < shape.rows) {
        edges.emplace_back(at(row, column), at(row + 1, column));
      } else if (topology == Topology::torus) {
        edges.emplace_back(at(row, column), at(0, column));
      }
    }
  }
  return {shape.cells(), edges};
}

Graph Graph::of_box(Box box) {
  const std::size_t area = box.rows * box.columns;
  const std::size_t cells = box.layers * area;
  if (cells == 0 || std::max({box.layers, box.rows, box.columns, cells}) > max_puzzle_cells) {
    throw InputError(fmt::format("box {} must have 1 to {} cells", to_string(box), max_puzzle_cells));
  }
  std::vector<Edge> edges;
  for (const auto& [first, second] : of_board({box.rows, box.columns}).edges()) {
    for (Cell layer_start = 0; layer_start < cells; layer_start += area) {
      edges.emplace_back(layer_start + first, layer_start + second);
    }
  }
  for (Cell cell = area; cell < cells; ++cell) {
    edges.emplace_back(cell - area, cell);
  }
  Graph graph(cells, edges);
  graph.box_ = box;
  return graph;
}

std::string to_string(Box box) {
  return fmt::format("{}x{}x{}", box.layers, box.rows, box.columns);
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> all;
  for (Cell cell = 0; cell < cells(); ++cell) {
    for (const Cell neighbour : neighbours_[cell]) {
      if (cell < neighbour) {
        all.emplace_back(cell, neighbour);
      }
    }
  }
  return all;
}

std::vector<std::optional<std::size_t>> Graph::distances_from(Cell source) const {
  std::vector<std::optional<std::size_t>> distances(cells());
  distances.at(source) = 0;
  std::queue<Cell> waiting({source});
  for (; !waiting.empty(); waiting.pop()) {
    for (const Cell neighbour : neighbours_[waiting.front()]) {
      if (!distances[neighbour]) {
        distances[neighbour] = *distances[waiting.front()] + 1;
        waiting.push(neighbour);
      }
    }
  }
  return distances;
}

bool Graph::is_bipartite() const {
  // An odd cycle shows as an edge between two cells that are equally far from cell 0.
  const auto distances = distances_from(0);
  return std::ranges::none_of(edges(), [&](const Edge& edge) {
    return distances[edge.first] && distances[edge.first] == distances[edge.second];
  });
}

}  // namespace tilecensus
