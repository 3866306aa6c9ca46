// Which of a pass's stored slices are still needed, and when the ones that it stores will go in their turn.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/layout/pass_order.hpp"
#include "enumerator/search/search_context.hpp"

namespace tilecensus {

/// A slice is *safe* once it is stored, or all its readers are safe: no resume would have to make it. A
/// stored slice may go once all its readers are safe.
class NeededRecords {
 public:
  /// The nodes must outlive it. The first so many are stored.
  NeededRecords(std::span<const PassNode> nodes, std::size_t stored_nodes)
      : nodes_(nodes), stored_nodes_(stored_nodes) {
    for (NodeIndex node = 0; node < nodes.size(); ++node) {
      entries_.push_back({static_cast<std::uint32_t>(nodes[node].readers.size())});
      if (node < stored_nodes) {
        mark_stored(node);
      }
    }
  }

  void mark_stored(NodeIndex node) {
    entries_[node].is_stored = true;
    const bool is_of_last_ball = node >= stored_nodes_ && nodes_[node].readers.empty();
    if (!is_of_last_ball && entries_[node].unsafe_readers == 0) {
      needless_.push_back(node);
    }
    mark_safe(node);
  }

  /// The stored slices that have become needless since the last call.
  std::vector<NodeIndex> take_needless() { return std::exchange(needless_, {}); }

 private:
  struct Entry {
    std::uint32_t unsafe_readers = 0;
    bool is_stored = false;
    bool is_safe = false;
  };

  void mark_safe(NodeIndex node) {  // NOLINT(misc-no-recursion): one level for each step
    if (std::exchange(entries_[node].is_safe, true)) {
      return;
    }
    for (const NodeIndex input : nodes_[node].inputs) {
      if (--entries_[input].unsafe_readers == 0) {
        if (entries_[input].is_stored) {
          needless_.push_back(input);
        }
        mark_safe(input);
      }
    }
  }

  std::span<const PassNode> nodes_;
  std::size_t stored_nodes_;
  std::vector<Entry> entries_;
  std::vector<NodeIndex> needless_;
};

/// Foretells when the next pass will erase each slice of a ball: after the last output that descends from it.
class Expiries {
 public:
  /// That ball's bytes will lie along the slices much as those of an earlier one do.
  Expiries(const SearchContext& context, Ball earlier, Pass next_pass)
      : context_(context), earlier_(std::move(earlier)) {
    for (const RecordInfo& record : earlier_.records()) {
      bytes_before_.push_back(bytes_before_.back() + record.stored_bytes);
    }
    for (std::size_t depth = next_pass.last; depth-- > next_pass.first;) {
      std::vector<SliceId> one_step_more(context.setup.layout.slices());
      for (const SliceId slice : context.setup.schedule.outputs(depth)) {
        one_step_more[index_of(slice)] = last_descendant(slice);
      }
      last_descendants_ = std::move(one_step_more);
    }
  }

  [[nodiscard]] Expiry of(SliceId slice) const {
    const std::uint64_t bytes = bytes_before_[earlier_.count_through(last_descendant(slice))];
    const double fraction = static_cast<double>(bytes) / static_cast<double>(earlier_bytes() + 1);
    return static_cast<Expiry>(fraction * index_of(Expiry::last));
  }

  [[nodiscard]] std::uint64_t earlier_bytes() const { return bytes_before_.back(); }

 private:
  /// On this rank.
  [[nodiscard]] SliceId last_descendant(SliceId slice) const {
    SliceId last{};
    for (const SliceId reader : context_.setup.schedule.inputs(slice)) {
      if (context_.owns(reader)) {
        last = std::max(last, last_descendants_.empty() ? reader : last_descendants_[index_of(reader)]);
      }
    }
    return last;
  }

  const SearchContext& context_;
  Ball earlier_;
  std::vector<std::uint64_t> bytes_before_ = {0};  ///< by its record, and then those of all
  std::vector<SliceId> last_descendants_;          ///< by slice of the next depth, unless that is the last
};

}  // namespace tilecensus
