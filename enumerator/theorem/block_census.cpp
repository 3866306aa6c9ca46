#include "enumerator/theorem/block_census.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "enumerator/search/resources.hpp"
#include "storage/system/thread_arena.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using BlockEntry = std::atomic<std::uint32_t>;

std::optional<Ordering> ordering_in(std::uint32_t entry) {
  return entry == 0 ? std::nullopt : std::optional(Ordering{entry - 1});
}

/// Records the ordering in a block that has none. Otherwise returns the one that came first.
std::optional<Ordering> enter(BlockEntry& entry, Ordering ordering) {
  std::uint32_t found = entry.load(std::memory_order_relaxed);
  if (found == 0) {
    entry.compare_exchange_strong(found, static_cast<std::uint32_t>(ordering) + 1, std::memory_order_relaxed);
  }
  return ordering_in(found);
}

}  // namespace

BlockCensus::BlockCensus(const Puzzle& puzzle, std::size_t class_size, const SearchOptions& options)
    : index_(puzzle.cells(), class_size) {
  const Resources resources(options);
  // The group takes a flag for each loop, and a list of members that holds two copies while it grows.
  resources.require_memory(program_bytes + index_.ordering_bound() * (1 + 2 * sizeof(Ordering)) +
                           index_.blocks() * (sizeof(BlockEntry) + sizeof(PackedPosition)));
  entries_ = std::vector<BlockEntry>(index_.blocks());
  queue_ = std::make_unique_for_overwrite<Queue>(index_.blocks());
  closes_loop_ = std::vector<std::atomic<bool>>(index_.ordering_bound());
  ThreadArena(resources.threads).run([&] { walk(puzzle, options.stop); });
  list_group();
  coverage_ = {.blocks = index_.blocks(),
               .states_per_block = index_.states_per_block(),
               .blocks_reached = queued_,
               .moves_followed = moves_followed_,
               .group_order = static_cast<std::uint64_t>(std::ranges::count(in_group_, true))};
}

/// Breadth first, it takes one state into each block. Which one depends on how the threads race; the group
/// that the loops generate does not.
void BlockCensus::walk(const Puzzle& puzzle, const std::stop_token& stop) {
  constexpr std::size_t batch_size = 512;
  queue_[queued_++] = PackedPosition(puzzle.goal().tiles());
  const ClassIndex::Address start = index_.locate(queue_[0]);
  enter(entries_[start.block], start.ordering);
  for (std::size_t done = 0; done < queued_;) {
    if (stop.stop_requested()) {
      throw StoppedError("the walk through the blocks was stopped");
    }
    const tbb::blocked_range<std::size_t> level(done, queued_, batch_size);
    const auto expand_batch = [&](const auto& batch) {
      expand(puzzle, {&queue_[batch.begin()], batch.size()});
    };
    tbb::parallel_for(level, expand_batch, tbb::simple_partitioner());
    done = level.end();
  }
}

/// Locates all of a batch's neighbours before it looks at any, so that their cache misses overlap.
void BlockCensus::expand(const Puzzle& puzzle, std::span<const PackedPosition> batch) {
  std::vector<std::pair<PackedPosition, ClassIndex::Address>> arrivals;
  arrivals.reserve(4 * batch.size());
  for (const PackedPosition position : batch) {
    const Cell blank = position.blank();
    for (const Move& move : puzzle.moves(blank)) {
      const PackedPosition next = position.after(blank, move);
      arrivals.emplace_back(next, index_.locate(next));
      __builtin_prefetch(&entries_[arrivals.back().second.block]);
    }
  }
  std::vector<PackedPosition> entered;
  entered.reserve(arrivals.size());
  for (const auto& [position, address] : arrivals) {
    if (const std::optional<Ordering> first = enter(entries_[address.block], address.ordering)) {
      // Most loops repeat a known relabelling, and reading first keeps the cache line shared.
      auto& recorded = closes_loop_[static_cast<std::size_t>(index_.relabelling(*first, address.ordering))];
      if (!recorded.load(std::memory_order_relaxed)) {
        recorded.store(true, std::memory_order_relaxed);
      }
    } else {
      entered.push_back(position);
    }
  }
  std::ranges::copy(entered, queue_.get() + queued_.fetch_add(entered.size()));
  moves_followed_ += arrivals.size();
}

void BlockCensus::list_group() {
  in_group_.resize(index_.ordering_bound());
  in_group_[0] = true;
  std::vector<Ordering> members{Ordering::identity};
  std::vector<Ordering> generators;
  for (std::uint32_t loop = 0; loop < in_group_.size(); ++loop) {
    if (in_group_[loop] || !closes_loop_[loop]) {
      continue;
    }
    generators.push_back(Ordering{loop});
    // This multiplies by the generators' inverses, which in a finite group reach the same members.
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (const Ordering generator : generators) {
        const Ordering product = index_.relabelling(generator, members[next]);
        if (!in_group_[static_cast<std::size_t>(product)]) {
          in_group_[static_cast<std::size_t>(product)] = true;
          members.push_back(product);
        }
      }
    }
  }
}

bool BlockCensus::contains(const Position& position) const {
  const auto [block, ordering] = index_.locate(PackedPosition(position.tiles()));
  const std::optional<Ordering> entry = ordering_in(entries_[block]);
  return entry && in_group_[static_cast<std::size_t>(index_.relabelling(*entry, ordering))];
}

}  // namespace tilecensus
