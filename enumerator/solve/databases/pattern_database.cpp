#include "enumerator/solve/databases/pattern_database.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "storage/system/memory_region.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using OrderSet = std::span<std::uint8_t>;
using ConstOrderSet = std::span<const std::uint8_t>;

/// By a set of pairs and a byte: the byte's orders with those pairs reversed.
constexpr auto with_pairs_reversed = [] {
  std::array<std::array<std::uint8_t, 256>, 8> table{};
  for (unsigned pairs = 0; pairs < 8; ++pairs) {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (unsigned bit = 0; bit < 8; ++bit) {
        table[pairs][byte] |= static_cast<std::uint8_t>((byte >> (bit ^ pairs) & 1U) << bit);
      }
    }
  }
  return table;
}();

/// Sets `before` to the orders that a change takes into `after`.
void undo(OrderChange change, ConstOrderSet after, OrderSet before) {
  for (std::size_t byte = 0; byte < before.size(); ++byte) {
    const Order image = change.images[byte];
    before[byte] = with_pairs_reversed[bit_of(image)][after[byte_of(image)]];
  }
}

void join(ConstOrderSet orders, OrderSet joined) {
  for (std::size_t byte = 0; byte < joined.size(); ++byte) {
    joined[byte] |= orders[byte];
  }
}

/// If distances alternate, no node grows together with a neighbour, so one ball can grow in place.
std::size_t balls_needed(const DatabaseSpec& spec) {
  return spec.graph->alternates() ? 1 : 2;
}

/// The ball of a depth has a bit for each order at each node. A node's next bits are its own, joined with
/// those of each neighbour that has just grown.
class DatabaseBuilder {
 public:
  DatabaseBuilder(const DatabaseSpec& spec, std::span<std::uint8_t> entries)
      : spec_(spec),
        graph_(*spec.graph),
        width_(graph_.orders().bytes()),
        entries_(entries),
        balls_(balls_needed(spec) * graph_.nodes() * width_),
        grew_{std::vector<std::uint8_t>(graph_.nodes()), std::vector<std::uint8_t>(graph_.nodes())},
        is_due_{Flags(graph_.nodes()), Flags(graph_.nodes())} {
    ball(0, spec.home_node())[0] = 1;
    mark_growth(0, spec.home_node());
  }

  /// Whether the depth has any placement.
  bool add_depth(std::size_t depth) {
    std::ranges::fill(grew_[depth % 2], 0);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, graph_.nodes(), 64), [&](const auto& nodes) {
      std::vector<std::uint8_t> scratch(3 * width_);
      for (std::size_t node = nodes.begin(); node < nodes.end(); ++node) {
        if (is_due_[depth % 2][node].load(std::memory_order_relaxed)) {
          is_due_[depth % 2][node].store(false, std::memory_order_relaxed);
          grow(depth, node, scratch);
        }
      }
    });
    return std::ranges::max(grew_[depth % 2]) != 0;
  }

 private:
  using Flags = std::vector<std::atomic<bool>>;

  [[nodiscard]] OrderSet ball(std::size_t depth, std::size_t node) const {
    return balls_.bytes().subspan((depth % balls_needed(spec_) * graph_.nodes() + node) * width_, width_);
  }

  void grow(std::size_t depth, std::size_t node, std::span<std::uint8_t> scratch) {
    const ConstOrderSet earlier = ball(depth - 1, node);
    const OrderSet reached = scratch.first(width_);
    std::array<OrderSet, 2> spare{scratch.subspan(width_, width_), scratch.last(width_)};
    std::ranges::copy(earlier, reached.begin());
    graph_.for_each_edge(node, [&](std::size_t neighbour, std::span<const OrderChange> changes) {
      if (grew_[(depth - 1) % 2][neighbour] == 0) {
        return;
      }
      ConstOrderSet orders = ball(depth - 1, neighbour);
      for (std::size_t left = changes.size(); left > 0; --left) {
        undo(changes[left - 1], orders, spare[left % 2]);
        orders = spare[left % 2];
      }
      join(orders, reached);
    });
    if (!std::ranges::equal(earlier, reached)) {
      record(depth, earlier, reached, entries_.subspan(node * spec_.bytes_per_node()));
      mark_growth(depth, node);
    }
    std::ranges::copy(reached, ball(depth, node).begin());
  }

  void record(std::size_t depth, ConstOrderSet earlier, ConstOrderSet reached,
              std::span<std::uint8_t> entries) const {
    const std::uint8_t high = (depth & 2U) != 0 ? 0xff : 0;
    const std::uint8_t low = (depth & 1U) != 0 ? 0xff : 0;
    if (spec_.bits_per_entry() == 1) {
      for (std::size_t byte = 0; byte < reached.size(); ++byte) {
        entries[byte] |= static_cast<std::uint8_t>((reached[byte] ^ earlier[byte]) & high);
      }
      return;
    }
    for (std::size_t byte = 0; byte < reached.size(); ++byte) {
      const unsigned gained = reached[byte] ^ earlier[byte];
      entries[2 * byte] |= static_cast<std::uint8_t>(gained & high);
      entries[2 * byte + 1] |= static_cast<std::uint8_t>(gained & low);
    }
  }

  /// The neighbours are due at the next depth. So is the node, if it must be copied to the other ball.
  void mark_growth(std::size_t depth, std::size_t node) {
    grew_[depth % 2][node] = 1;
    Flags& is_due = is_due_[(depth + 1) % 2];
    graph_.for_each_edge(node, [&](std::size_t neighbour, std::span<const OrderChange> /*changes*/) {
      is_due[neighbour].store(true, std::memory_order_relaxed);
    });
    if (balls_needed(spec_) > 1) {
      is_due[node].store(true, std::memory_order_relaxed);
    }
  }

  const DatabaseSpec& spec_;
  const PlacementGraph& graph_;
  std::size_t width_;  ///< the bytes of a node in a ball
  std::span<std::uint8_t> entries_;
  MemoryRegion balls_;
  // By the depth's parity, and by node.
  std::array<std::vector<std::uint8_t>, 2> grew_;
  std::array<Flags, 2> is_due_;
};

}  // namespace

std::uint64_t build_bytes(const DatabaseSpec& spec) {
  constexpr std::size_t flags_per_node = 4;
  return spec.graph->nodes() * (balls_needed(spec) * spec.graph->orders().bytes() + flags_per_node);
}

PatternDatabase build_database(const DatabaseSpec& spec, const std::function<void(std::size_t)>& on_depth) {
  const auto entries = std::make_shared<MemoryRegion>(spec.bytes());
  DatabaseBuilder builder(spec, entries->bytes());
  std::size_t depth = 0;
  do {
    on_depth(++depth);
  } while (builder.add_depth(depth));
  return {spec, {entries, entries->bytes().data()}};
}

Placement PatternDatabase::placement_of(std::span<const Cell> homes) const {
  Placement placement;
  Cell blank = 0;
  std::vector<std::uint8_t> tiles;
  for (Cell cell = 0; cell < homes.size(); ++cell) {
    if (homes[cell] == spec_.blank_home) {
      blank = cell;
    } else if (contains(spec_.home, homes[cell])) {
      placement.cells |= cell_bit(cell);
      tiles.push_back(static_cast<std::uint8_t>(std::popcount(spec_.home & (cell_bit(homes[cell]) - 1))));
    }
  }
  placement.order = spec_.graph->orders().order_of(tiles);
  placement.moves = moves_home(spec_.graph->node_of(placement.cells, blank), placement.order);
  return placement;
}

/// Steps to a nearer neighbour until it is home, and counts the steps.
std::uint16_t PatternDatabase::moves_home(std::size_t node, Order order) const {
  const PlacementGraph& graph = *spec_.graph;
  const std::size_t home = spec_.home_node();
  const auto residue_of = [&](std::size_t at_node, Order at_order) {
    return residue_at(address(at_node, at_order), at_order, graph.parity(at_node) ^ graph.parity(home));
  };
  for (std::uint16_t moves = 0; moves < std::numeric_limits<std::uint16_t>::max(); ++moves) {
    if (node == home && order == 0) {
      return moves;
    }
    const unsigned nearer = (residue_of(node, order) + 3) % 4;
    std::pair next(node, order);
    graph.for_each_edge(node, [&](std::size_t neighbour, std::span<const OrderChange> changes) {
      Order moved = order;
      for (const OrderChange change : changes) {
        moved = change(moved);
      }
      if (residue_of(neighbour, moved) == nearer) {
        next = {neighbour, moved};
      }
    });
    std::tie(node, order) = next;
  }
  throw CheckError("a pattern database does not lead to the goal");
}

}  // namespace tilecensus
