#include "enumerator/search/slice_cache.hpp"

#include <algorithm>

namespace tilecensus {

SliceCache::SliceCache(std::span<const PassNode> nodes, std::size_t stored_nodes, std::uint64_t capacity)
    : nodes_(nodes), entries_(nodes.size()), free_{{0, capacity}} {
  for (Entry& entry : std::span(entries_).first(stored_nodes)) {
    entry.is_stored = true;
  }
}

SliceCache::Claim SliceCache::claim(NodeIndex task, std::span<const Need> needs) {
  const std::vector<NodeIndex>& inputs = nodes_[task].inputs;
  Claim claim;
  bool was_empty = false;
  do {
    was_empty = idle_.empty();
    std::ranges::for_each(inputs, [&](NodeIndex input) { pin(input); });
    if (place_all(needs, claim)) {
      pin(task);
      entries_[task].is_claimed = true;
      ++open_claims_;
      claim.is_granted = true;
      return claim;
    }
    std::ranges::for_each(std::exchange(claim.placed, {}), [&](NodeIndex node) { drop(node); });
    std::ranges::for_each(inputs, [&](NodeIndex input) { unpin(input); });
    // With nothing to wait for, it is the task's own needs that cut the free memory into pieces.
  } while (open_claims_ == 0 && !was_empty && (idle_.empty() || drop_latest(claim)));
  return claim;
}

void SliceCache::release(NodeIndex task, std::uint64_t kept_bytes) {
  Range& own = entries_[task].range;
  give_back({own.offset + kept_bytes, own.size - kept_bytes});
  own.size = kept_bytes;
  entries_[task].is_stored = kept_bytes == 0;
  unpin(task);
  std::ranges::for_each(nodes_[task].inputs, [&](NodeIndex input) { unpin(input); });
  --open_claims_;
}

void SliceCache::end_spill(NodeIndex node) {
  entries_[node].is_stored = true;
  unpin(node);
  --open_claims_;
}

bool SliceCache::place_all(std::span<const Need> needs, Claim& claim) {
  for (const auto [node, bytes] : needs) {
    while (!holds(node)) {
      if (const std::optional<Range> range = take(bytes)) {
        entries_[node].range = *range;
        claim.placed.push_back(node);
      } else if (!drop_latest(claim)) {
        return false;
      }
    }
  }
  return true;
}

/// Of the idle slices, drops the one that is needed again latest, or else asks for its spill.
bool SliceCache::drop_latest(Claim& claim) {
  if (idle_.empty()) {
    return false;
  }
  const NodeIndex node = idle_.extract(std::prev(idle_.end())).value().second;
  if (entries_[node].is_stored) {
    drop(node);
    return true;
  }
  pin(node);
  ++open_claims_;
  claim.to_spill = node;
  return false;
}

void SliceCache::pin(NodeIndex node) {
  if (entries_[node].pins++ == 0) {
    idle_.erase({entries_[node].next_reader, node});
  }
}

void SliceCache::unpin(NodeIndex node) {
  Entry& entry = entries_[node];
  if (--entry.pins > 0 || !holds(node)) {
    return;
  }
  const std::vector<NodeIndex>& readers = nodes_[node].readers;
  const auto next =
      std::ranges::find_if(readers, [&](NodeIndex reader) { return !entries_[reader].is_claimed; });
  if (next == readers.end()) {
    drop(node);
  } else {
    entry.next_reader = *next;
    idle_.emplace(*next, node);
  }
}

void SliceCache::drop(NodeIndex node) {
  give_back(std::exchange(entries_[node].range, {}));
}

/// First fit, which keeps to low addresses, so that a small pass touches little memory.
std::optional<SliceCache::Range> SliceCache::take(std::uint64_t size) {
  const auto range = std::ranges::find_if(free_, [&](const Range& free) { return free.size >= size; });
  if (range == free_.end()) {
    return std::nullopt;
  }
  const Range taken{range->offset, size};
  *range = {range->offset + size, range->size - size};
  if (range->size == 0) {
    free_.erase(range);
  }
  return taken;
}

void SliceCache::give_back(Range range) {
  if (range.size == 0) {
    return;
  }
  const auto join_next = [&](std::vector<Range>::iterator earlier) {
    if (const auto next = earlier + 1;
        next != free_.end() && earlier->offset + earlier->size == next->offset) {
      earlier->size += next->size;
      free_.erase(next);
    }
  };
  const auto added = free_.insert(std::ranges::upper_bound(free_, range.offset, {}, &Range::offset), range);
  join_next(added);
  if (added != free_.begin()) {
    join_next(added - 1);
  }
}

}  // namespace tilecensus
