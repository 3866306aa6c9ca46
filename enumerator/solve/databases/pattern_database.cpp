#include "enumerator/solve/databases/pattern_database.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vector>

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

/// Sets `before` to the orders that a change takes into `after`. Inlined, its loop runs out of registers.
[[gnu::noinline]] void undo(OrderChange change, ConstOrderSet after, OrderSet before) {
  for (std::size_t byte = 0; byte < before.size(); ++byte) {
    const Order image = change.images[byte];
    before[byte] = with_pairs_reversed[bit_of(image)][after[byte_of(image)]];
  }
}

/// If distances alternate, no node grows together with a neighbour, so one ball can grow in place.
std::size_t balls_needed(const PlacementGraph& graph) {
  return graph.alternates() ? 1 : 2;
}

/// The ball of a depth has a bit for each order at each node. A node's next bits are its own, joined with
/// those of each neighbour that has just grown.
class DatabaseBuilder {
 public:
  DatabaseBuilder(const PlacementGraph& graph, std::size_t home, std::span<std::uint8_t> entries)
      : graph_(graph),
        home_parity_(graph.parity(home)),
        width_(graph.orders().bytes()),
        entries_(entries),
        balls_(balls_needed(graph) * graph.nodes() * width_),
        grew_{std::vector<std::uint8_t>(graph.nodes()), std::vector<std::uint8_t>(graph.nodes())} {
    ball(0, home)[0] = 1;
    grew_[0][home] = 1;
  }

  /// Whether the depth has any placement.
  bool add_depth(std::size_t depth) {
    std::ranges::fill(grew_[depth % 2], 0);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, graph_.nodes(), 64), [&](const auto& nodes) {
      std::vector<std::uint8_t> scratch(3 * width_);
      for (std::size_t node = nodes.begin(); node < nodes.end(); ++node) {
        if (!graph_.alternates() || graph_.parity(node) == (home_parity_ + depth) % 2) {
          grow(depth, node, scratch);
        }
      }
    });
    return std::ranges::max(grew_[depth % 2]) != 0;
  }

 private:
  [[nodiscard]] OrderSet ball(std::size_t depth, std::size_t node) const {
    return balls_.bytes().subspan((depth % balls_needed(graph_) * graph_.nodes() + node) * width_, width_);
  }

  void grow(std::size_t depth, std::size_t node, std::span<std::uint8_t> scratch) {
    const std::vector<std::uint8_t>& has_just_grown = grew_[(depth - 1) % 2];
    const ConstOrderSet earlier = ball(depth - 1, node);
    const OrderSet reached = scratch.first(width_);
    const std::array<OrderSet, 2> spare{scratch.subspan(width_, width_), scratch.last(width_)};
    bool may_grow = false;
    graph_.for_each_edge(node, [&](std::size_t neighbour, std::span<const OrderChange> changes) {
      if (has_just_grown[neighbour] == 0) {
        return;
      }
      if (!std::exchange(may_grow, true)) {
        std::ranges::copy(earlier, reached.begin());
      }
      ConstOrderSet orders = ball(depth - 1, neighbour);
      for (std::size_t left = changes.size(); left > 0; --left) {
        undo(changes[left - 1], orders, spare[left % 2]);
        orders = spare[left % 2];
      }
      std::transform(orders.begin(), orders.end(), reached.begin(), reached.begin(), std::bit_or<>());
    });
    if (may_grow && !std::ranges::equal(earlier, reached)) {
      record(depth, node, earlier, reached);
      grew_[depth % 2][node] = 1;
      std::ranges::copy(reached, ball(depth, node).begin());
    } else if (has_just_grown[node] != 0) {
      std::ranges::copy(earlier, ball(depth, node).begin());
    }
  }

  void record(std::size_t depth, std::size_t node, ConstOrderSet earlier, ConstOrderSet reached) const {
    const std::span<std::uint8_t> entries = entries_.subspan(entries_.size() / graph_.nodes() * node);
    const std::uint8_t high = (depth & 2U) != 0 ? 0xff : 0;
    const std::uint8_t low = (depth & 1U) != 0 ? 0xff : 0;
    if (graph_.alternates()) {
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

  const PlacementGraph& graph_;
  unsigned home_parity_;
  std::size_t width_;  ///< the bytes of a node in a ball
  std::span<std::uint8_t> entries_;
  MemoryRegion balls_;
  std::array<std::vector<std::uint8_t>, 2> grew_;  ///< by the depth's parity, and by node
};

}  // namespace

PatternDatabase::PatternDatabase(std::shared_ptr<const PlacementGraph> graph, CellSet home, Cell blank_home)
    : graph_(std::move(graph)),
      home_(home),
      blank_home_(blank_home),
      bits_per_entry_(graph_->alternates() ? 1 : 2),
      bytes_per_node_(graph_->orders().bytes() * bits_per_entry_) {}

std::uint64_t PatternDatabase::build_bytes() const {
  constexpr std::size_t flags_per_node = 2;
  return graph_->nodes() * (balls_needed(*graph_) * graph_->orders().bytes() + flags_per_node);
}

void PatternDatabase::build(const std::function<void(std::size_t)>& on_depth) {
  auto entries = std::make_unique<MemoryRegion>(bytes());
  DatabaseBuilder builder(*graph_, graph_->node_of(home_, blank_home_), entries->bytes());
  std::size_t depth = 0;
  do {
    on_depth(++depth);
  } while (builder.add_depth(depth));
  set_entries(std::move(entries));
}

void PatternDatabase::set_entries(std::unique_ptr<MemoryRegion> entries) {
  memory_ = std::move(entries);
  entries_ = memory_->bytes();
}

Placement PatternDatabase::placement_of(std::span<const Cell> homes) const {
  Placement placement;
  Cell blank = 0;
  std::vector<std::uint8_t> tiles;
  for (Cell cell = 0; cell < homes.size(); ++cell) {
    if (homes[cell] == blank_home_) {
      blank = cell;
    } else if (contains(home_, homes[cell])) {
      placement.cells |= cell_bit(cell);
      tiles.push_back(static_cast<std::uint8_t>(std::popcount(home_ & (cell_bit(homes[cell]) - 1))));
    }
  }
  placement.order = graph_->orders().order_of(tiles);
  placement.moves = moves_home(graph_->node_of(placement.cells, blank), placement.order);
  return placement;
}

/// Steps to a nearer neighbour until it is home, and counts the steps.
std::uint16_t PatternDatabase::moves_home(std::size_t node, Order order) const {
  const std::size_t home = graph_->node_of(home_, blank_home_);
  const auto residue_of = [&](std::size_t at_node, Order at_order) {
    return residue_at(address(at_node, at_order), at_order, graph_->parity(at_node) ^ graph_->parity(home));
  };
  for (std::uint16_t moves = 0; moves < UINT16_MAX; ++moves) {
    if (node == home && order == 0) {
      return moves;
    }
    const unsigned nearer = (residue_of(node, order) + 3) % 4;
    std::pair next(node, order);
    graph_->for_each_edge(node, [&](std::size_t neighbour, std::span<const OrderChange> changes) {
      Order moved = order;
      for (const OrderChange change : changes) {
        moved = change(moved);
      }
      if (next == std::pair(node, order) && residue_of(neighbour, moved) == nearer) {
        next = {neighbour, moved};
      }
    });
    std::tie(node, order) = next;
  }
  throw CheckError("a pattern database does not lead to the goal");
}

}  // namespace tilecensus
