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
#include <utility>

#include "enumerator/solve/databases/placement_graph.hpp"

namespace tilecensus {

/// Which database is meant. Its tiles are numbered by their home cells, in ascending order.
struct DatabaseSpec {
  std::shared_ptr<const PlacementGraph> graph;
  CellSet home = 0;
  Cell blank_home = 0;

  /// Each byte of orders is stored as bit 1 of its eight entries, and then, if needed, as their bit 0.
  [[nodiscard]] std::size_t bits_per_entry() const { return graph->alternates() ? 1 : 2; }
  [[nodiscard]] std::size_t bytes_per_node() const { return graph->orders().bytes() * bits_per_entry(); }
  [[nodiscard]] std::size_t bytes() const { return graph->nodes() * bytes_per_node(); }
  [[nodiscard]] std::size_t home_node() const { return graph->node_of(home, blank_home); }
};

/// Where a database's tiles lie, and its value for that.
struct Placement {
  CellSet cells = 0;
  Order order = 0;
  std::uint16_t moves = 0;
};

class PatternDatabase {
 public:
  /// `entries` points to spec.bytes() bytes.
  PatternDatabase(DatabaseSpec spec, std::shared_ptr<const std::uint8_t> entries)
      : spec_(std::move(spec)),
        entries_(std::move(entries)),
        bits_per_entry_(spec_.bits_per_entry()),
        bytes_per_node_(spec_.bytes_per_node()) {}

  [[nodiscard]] const DatabaseSpec& spec() const { return spec_; }
  [[nodiscard]] std::span<const std::uint8_t> entries() const { return {entries_.get(), spec_.bytes()}; }

  /// For a position that can reach the goal, given as the home cell of what lies on each cell.
  [[nodiscard]] Placement placement_of(std::span<const Cell> homes) const;

  /// Where an entry is, so that it can be fetched ahead.
  [[nodiscard]] const std::uint8_t* address(std::size_t node, Order order) const {
    return entries_.get() + node * bytes_per_node_ + byte_of(order) * bits_per_entry_;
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

  DatabaseSpec spec_;
  std::shared_ptr<const std::uint8_t> entries_;
  std::size_t bits_per_entry_;
  std::size_t bytes_per_node_;
};

/// The memory that a build needs beside the database.
std::uint64_t build_bytes(const DatabaseSpec& spec);

/// A breadth-first search from home, on the caller's TBB threads. It calls `on_depth` before each depth, and
/// that may throw to end it.
PatternDatabase build_database(const DatabaseSpec& spec, const std::function<void(std::size_t)>& on_depth);

}  // namespace tilecensus
