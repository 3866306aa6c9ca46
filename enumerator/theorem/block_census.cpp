#include "enumerator/theorem/block_census.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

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

/// A breadth-first walk that takes one state into each block. Which one depends on how the threads race;
/// the group that the loops generate does not.
class BlockWalk {
 public:
  BlockWalk(const Puzzle& puzzle, const ClassIndex& index, std::span<BlockEntry> entries)
      : puzzle_(puzzle),
        index_(index),
        entries_(entries),
        queue_(std::make_unique_for_overwrite<Queue>(index.blocks())),
        closes_loop_(index.ordering_bound()) {}

  void run(const std::stop_token& stop) {
    queue_[queued_++] = PackedPosition(puzzle_.goal());
    const ClassIndex::Address start = index_.locate(queue_[0]);
    enter(entries_[start.block], start.ordering);
    for (std::size_t done = 0; done < queued_;) {
      if (stop.stop_requested()) {
        throw StoppedError("the walk through the blocks was stopped");
      }
      const tbb::blocked_range<std::size_t> level(done, queued_, batch_size);
      const auto expand_batch = [&](const auto& batch) { expand({&queue_[batch.begin()], batch.size()}); };
      tbb::parallel_for(level, expand_batch, tbb::simple_partitioner());
      done = level.end();
    }
  }

  [[nodiscard]] std::uint64_t blocks_reached() const { return queued_; }
  [[nodiscard]] std::uint64_t moves_followed() const { return moves_followed_; }
  [[nodiscard]] bool closes_loop(std::size_t relabelling) const { return closes_loop_[relabelling]; }

 private:
  using Queue = PackedPosition[];  // NOLINT(modernize-avoid-c-arrays): a vector would touch every page
  static constexpr std::size_t batch_size = 512;

  /// Locates all of a batch's neighbours before it looks at any, so that their cache misses overlap.
  void expand(std::span<const PackedPosition> batch) {
    std::vector<std::pair<PackedPosition, ClassIndex::Address>> arrivals;
    arrivals.reserve(4 * batch.size());
    for (const PackedPosition position : batch) {
      const Cell blank = position.blank();
      for (const Move& move : puzzle_.moves(blank)) {
        const PackedPosition next = position.after(blank, move);
        arrivals.emplace_back(next, index_.locate(next));
        __builtin_prefetch(&entries_[arrivals.back().second.block]);
      }
    }
    std::vector<PackedPosition> entered;
    entered.reserve(arrivals.size());
    for (const auto& [position, address] : arrivals) {
      if (const std::optional<Ordering> first = enter(entries_[address.block], address.ordering)) {
        record_loop(index_.relabelling(*first, address.ordering));
      } else {
        entered.push_back(position);
      }
    }
    std::ranges::copy(entered, queue_.get() + queued_.fetch_add(entered.size()));
    moves_followed_ += arrivals.size();
  }

  void record_loop(Ordering relabelling) {
    // Most loops repeat a known relabelling, and reading first keeps the cache line shared.
    std::atomic<bool>& recorded = closes_loop_[static_cast<std::size_t>(relabelling)];
    if (!recorded.load(std::memory_order_relaxed)) {
      recorded.store(true, std::memory_order_relaxed);
    }
  }

  const Puzzle& puzzle_;
  const ClassIndex& index_;
  std::span<BlockEntry> entries_;
  /// The state with which each block was entered, level after level.
  std::unique_ptr<Queue> queue_;
  std::atomic<std::size_t> queued_ = 0;
  std::atomic<std::uint64_t> moves_followed_ = 0;
  std::vector<std::atomic<bool>> closes_loop_;
};

/// For each relabelling, whether it is a product of the walk's loops.
std::vector<bool> group_of_loops(const BlockWalk& walk, const ClassIndex& index) {
  std::vector<bool> in_group(index.ordering_bound());
  in_group[0] = true;
  std::vector<Ordering> members{Ordering::identity};
  std::vector<Ordering> generators;
  for (std::uint32_t loop = 0; loop < in_group.size(); ++loop) {
    if (in_group[loop] || !walk.closes_loop(loop)) {
      continue;
    }
    generators.push_back(Ordering{loop});
    // This multiplies by the generators' inverses, which in a finite group reach the same members.
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (const Ordering generator : generators) {
        const Ordering product = index.relabelling(generator, members[next]);
        if (!in_group[static_cast<std::size_t>(product)]) {
          in_group[static_cast<std::size_t>(product)] = true;
          members.push_back(product);
        }
      }
    }
  }
  return in_group;
}

std::uint64_t bytes_for_census(const ClassIndex& index) {
  // A flag for each loop, and a list of members that holds two copies while it grows.
  const std::uint64_t for_the_group = index.ordering_bound() * (1 + 2 * sizeof(Ordering));
  return program_bytes + for_the_group + index.blocks() * (sizeof(BlockEntry) + sizeof(PackedPosition));
}

}  // namespace

BlockCensus::BlockCensus(const Puzzle& puzzle, std::size_t class_size, const SearchOptions& options)
    : index_(puzzle.cells(), class_size) {
  const Resources resources(options);
  resources.require_memory(bytes_for_census(index_));
  entries_ = std::vector<BlockEntry>(index_.blocks());
  BlockWalk walk(puzzle, index_, entries_);
  ThreadArena(resources.threads).run([&] { walk.run(options.stop); });
  in_group_ = group_of_loops(walk, index_);
  coverage_ = {.blocks = index_.blocks(),
               .states_per_block = index_.states_per_block(),
               .blocks_reached = walk.blocks_reached(),
               .moves_followed = walk.moves_followed(),
               .group_order = static_cast<std::uint64_t>(std::ranges::count(in_group_, true))};
}

bool BlockCensus::contains(const Position& position) const {
  const auto [block, ordering] = index_.locate(PackedPosition(position));
  const std::optional<Ordering> entry = ordering_in(entries_[block]);
  return entry && in_group_[static_cast<std::size_t>(index_.relabelling(*entry, ordering))];
}

}  // namespace tilecensus
