// Decides where the packed slices of a pass lie in memory, and for how long. It touches no byte of them.
//
// The order of the tasks is known, so when memory runs out, the slice that is needed again latest makes way.
// One that is stored is just dropped. Any other must first be *spilled*, which is to store it after all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/layout/pass_order.hpp"

namespace tilecensus {

/// One thread at a time may call it.
class SliceCache {
 public:
  struct Range {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// A node, and the memory that it needs.
  struct Need {
    NodeIndex node = 0;
    std::uint64_t bytes = 0;
  };

  /// What came of a task's claim.
  struct Claim {
    bool is_granted = false;
    std::vector<NodeIndex> placed = {};  ///< the nodes that have just got memory, which the task must fill
    std::optional<NodeIndex> to_spill = {};  ///< if refused, the slice that is in the way
  };

  /// The nodes must outlive it. The first so many are stored.
  SliceCache(std::span<const PassNode> nodes, std::size_t stored_nodes, std::uint64_t capacity);

  /// Gives memory to all of a task's needs or to none, and keeps its inputs there until release(). A refusal
  /// with nothing to spill means that other claims must be released first. If there are none, the needs
  /// exceed the capacity.
  Claim claim(NodeIndex task, std::span<const Need> needs);
  /// Ends a granted claim. The task's own slice keeps so many bytes.
  void release(NodeIndex task, std::uint64_t kept_bytes);
  /// Ends the spill that a refusal asked for.
  void end_spill(NodeIndex node);

  /// Only of a node that has memory.
  [[nodiscard]] Range range(NodeIndex node) const { return entries_[node].range; }
  [[nodiscard]] bool holds(NodeIndex node) const { return entries_[node].range.size > 0; }

 private:
  struct Entry {
    Range range;
    std::uint32_t pins = 0;
    NodeIndex next_reader = 0;  ///< while it is idle
    bool is_stored = false;
    bool is_claimed = false;
  };

  [[nodiscard]] bool place_all(std::span<const Need> needs, Claim& claim);
  [[nodiscard]] bool drop_latest(Claim& claim);
  void pin(NodeIndex node);
  void unpin(NodeIndex node);
  void drop(NodeIndex node);
  std::optional<Range> take(std::uint64_t size);
  void give_back(Range range);

  std::span<const PassNode> nodes_;
  std::vector<Entry> entries_;
  std::set<std::pair<NodeIndex, NodeIndex>> idle_;  ///< held but not pinned: (next reader, node)
  std::vector<Range> free_;                         ///< in ascending order
  std::size_t open_claims_ = 0;                     ///< and spills
};

}  // namespace tilecensus
