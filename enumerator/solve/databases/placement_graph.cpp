#include "enumerator/solve/databases/placement_graph.hpp"

namespace tilecensus {
namespace {

/// The next larger set of the same size.
CellSet next_set(CellSet cells) {
  const CellSet carried = cells + cell_bit(lowest_cell(cells));
  return carried | (cells ^ carried) >> (lowest_cell(cells) + 2);
}

/// For each cell of the blank, where it gets to for free if another tile lies there.
std::vector<CellSet> free_steps_of(const Puzzle& puzzle) {
  std::vector<CellSet> steps(puzzle.cells());
  if (puzzle.metric() == Metric::single_tile) {
    for (const auto& [first, second] : puzzle.graph().edges()) {
      steps[first] |= cell_bit(second);
      steps[second] |= cell_bit(first);
    }
  }
  return steps;
}

CellSet odd_cells_of(const Puzzle& puzzle) {
  CellSet odd = 0;
  if (puzzle.metric() == Metric::single_tile && puzzle.graph().is_bipartite()) {
    const auto distances = puzzle.graph().distances_from(0);
    for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
      odd |= distances[cell].value_or(0) % 2 == 1 ? cell_bit(cell) : 0;
    }
  }
  return odd;
}

}  // namespace

PlacementGraph::PlacementGraph(const Puzzle& puzzle, std::size_t tiles)
    : puzzle_(puzzle), orders_(tiles), odd_cells_(odd_cells_of(puzzle)) {
  std::array<std::uint16_t, low_cells + 1> seen_of_size{};
  for (CellSet low = 0; low <= low_mask; ++low) {
    sizes_.push_back(static_cast<std::uint8_t>(std::popcount(low)));
    sets_before_low_.push_back(seen_of_size.at(sizes_.back())++);
  }
  const std::vector<CellSet> free_steps = free_steps_of(puzzle);
  for (CellSet set = cell_bit(tiles) - 1; set < cell_bit(puzzle.cells()); set = next_set(set)) {
    sets_before_high_.resize((set >> low_cells) + 1, static_cast<std::uint32_t>(first_node_.size()));
    add_nodes(set, free_steps);
  }
}

std::uint64_t PlacementGraph::table_bytes() const {
  const std::size_t order_bytes = TileOrders::most_tiles * TileOrders::most_tiles * orders_.bytes();
  return nodes_.capacity() * sizeof(Node) + first_node_.capacity() * sizeof(std::uint32_t) +
         region_.capacity() + order_bytes * sizeof(Order);
}

void PlacementGraph::add_nodes(CellSet tiles, std::span<const CellSet> free_steps) {
  first_node_.push_back(static_cast<std::uint32_t>(nodes_.size()));
  region_.resize(region_.size() + puzzle_.cells());
  const std::span regions = std::span(region_).last(puzzle_.cells());
  CellSet unreached = (cell_bit(puzzle_.cells()) - 1) & ~tiles;
  for (std::uint8_t region = 0; unreached != 0; ++region) {
    Node node{.tiles = tiles};
    for (CellSet open = cell_bit(lowest_cell(unreached)); open != 0; open &= unreached) {
      const Cell cell = lowest_cell(open);
      regions[cell] = region;
      node.blanks |= cell_bit(cell);
      unreached &= ~cell_bit(cell);
      open |= free_steps[cell];
    }
    nodes_.push_back(node);
  }
}

}  // namespace tilecensus
