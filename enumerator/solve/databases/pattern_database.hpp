// A pattern database: for every placement of a few tiles and the blank, the fewest moves that bring them
// home.
//
// A move changes that number by at most 1, so a search can follow it from its two lowest bits. Only those are
// stored. If distances alternate, the lowest is known anyway, and an entry is a single bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "enumerator/solve/databases/placement_graph.hpp"
#include "storage/system/memory_region.hpp"

namespace tilecensus {

/// Where a database's tiles lie, and its value for that.
struct Placement {
  CellSet cells = 0;
  Order order = 0;
  std::uint16_t moves = 0;
};

class PatternDatabase {
 public:
  /// It has no entries yet. Its tiles are numbered by their home cells, in ascending order.
  PatternDatabase(std::shared_ptr<const PlacementGraph> graph, CellSet home, Cell blank_home);

  [[nodiscard]] const PlacementGraph& graph() const { return *graph_; }
  [[nodiscard]] CellSet home() const { return home_; }
  [[nodiscard]] std::size_t bytes() const { return graph_->nodes() * bytes_per_node_; }
  /// The memory that build() needs beside those.
  [[nodiscard]] std::uint64_t build_bytes() const;

  /// A breadth-first search from home, on the caller's TBB threads. It calls `on_depth` before each depth,
  /// and that may throw to end it.
  void build(const std::function<void(std::size_t)>& on_depth);
  void set_entries(std::unique_ptr<MemoryRegion> entries);
  [[nodiscard]] std::span<const std::uint8_t> entries() const { return entries_; }

  /// For a position that can reach the goal, given as the home cell of what lies on each cell.
  [[nodiscard]] Placement placement_of(std::span<const Cell> homes) const;

  /// Where an entry is, so that it can be fetched ahead.
  [[nodiscard]] const std::uint8_t* address(std::size_t node, Order order) const {
    return entries_.data() + node * bytes_per_node_ + byte_of(order) * bits_per_entry_;
  }

  /// The value at an address that is one counted move from a placement with the value `before`.
  [[nodiscard]] unsigned moves_after(unsigned before, const std::uint8_t* address, Order order) const {
    const unsigned residue = residue_at(address, order, (before + 1) % 2);
    return before - 1 + (residue - (before - 1)) % 4;
  }

 private:
  /// The value mod 4. `parity` stands in for a bit 0 that is not stored.
  [[nodiscard]] unsigned residue_at(const std::uint8_t* address, Order order, unsigned parity) const {
    const unsigned high = address[0] >> bit_of(order) & 1U;
    const unsigned low = bits_per_entry_ == 1 ? parity : address[1] >> bit_of(order) & 1U;
    return 2 * high + low;
  }

  [[nodiscard]] std::uint16_t moves_home(std::size_t node, Order order) const;

  std::shared_ptr<const PlacementGraph> graph_;
  CellSet home_;
  Cell blank_home_;
  /// Each byte of orders is stored as bit 1 of its eight entries, and then, if needed, as their bit 0.
  std::size_t bits_per_entry_;
  std::size_t bytes_per_node_;
  std::unique_ptr<MemoryRegion> memory_;
  std::span<const std::uint8_t> entries_;
};

}  // namespace tilecensus
