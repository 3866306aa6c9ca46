#include "enumerator/search/budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "enumerator/blocks/gathering.hpp"
#include "enumerator/codec/slice_codec.hpp"
#include "storage/direct_io.hpp"
#include "storage/disk_store.hpp"
#include "storage/machine.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

/// The schedule, the task lists, the saved state and the store's table, with the copies made to commit it.
constexpr std::uint64_t bookkeeping_bytes_per_slice = 768;
/// A thread's stack and zstd's contexts.
constexpr std::uint64_t thread_overhead_bytes = mebibyte;
/// The room for a slice with which a search to a limited depth may start.
constexpr std::uint64_t least_slice_bytes = mebibyte;

std::uint64_t table_bytes(const Layout& layout) {
  return Routes::memory_bytes(layout) + layout.slices() * bookkeeping_bytes_per_slice;
}

/// For each thread.
std::uint64_t scratch_bytes(const Layout& layout, const Schedule& schedule) {
  return Gathering::memory_bytes(layout.blocks_per_slice(), schedule.width() + 1) +
         5 * run_capacity(layout).footprint() + thread_overhead_bytes;
}

/// What one thread needs to work on slices of this size.
std::uint64_t least_search_bytes(const Layout& layout, const Schedule& schedule, std::uint64_t slice_bytes) {
  return table_bytes(layout) + scratch_bytes(layout, schedule) + (schedule.width() + 1) * slice_bytes;
}

/// The part of the budget that is neither the program's nor the store's.
std::uint64_t search_bytes(const SearchOptions& options) {
  return wanted_memory_bytes(options) - program_bytes - memory_store_bytes(options);
}

/// What one thread needs to vote, which it does only with room for the densest slices.
std::uint64_t least_voting_bytes(const Layout& layout, const Schedule& schedule) {
  const VotingMemory voting = voting_memory(layout);
  return least_search_bytes(layout, schedule, most_slice_bytes(layout)) + voting.shared_bytes +
         voting.thread_bytes;
}

/// Whether a ball may outgrow the file cache, which otherwise does the waiting.
bool waits_for_disk(const Layout& layout, const SearchOptions& options) {
  const std::uint64_t most_ball_bytes = layout.slices() / 2 * most_slice_bytes(layout);
  return !options.work_dirs.empty() && most_ball_bytes > DiskStoreOptions().direct_above_bytes;
}

/// Shares out the budget, once it is known to be enough for one thread.
Budget share_out(const Layout& layout, const Schedule& schedule, const SearchOptions& options,
                 bool can_vote) {
  const VotingMemory voting = can_vote ? voting_memory(layout) : VotingMemory{};
  const std::uint64_t tables = table_bytes(layout) + voting.shared_bytes;
  const bool waits = waits_for_disk(layout, options);
  const std::uint64_t scratch = scratch_bytes(layout, schedule) + voting.thread_bytes;
  const std::uint64_t slices_of_one_task = schedule.width() + 1;
  const std::uint64_t spare = search_bytes(options) - tables;
  // Each further thread needs its scratch space and a record, and brings about one more input into the cache.
  const std::uint64_t slice = std::min(most_slice_bytes(layout), (spare - scratch) / slices_of_one_task);
  const std::uint64_t after_first = spare - scratch - slices_of_one_task * slice;
  const std::size_t affordable = 1 + after_first / (scratch + 2 * slice);
  const std::size_t working = std::min(wanted_threads(options), affordable);
  // Spare threads may take only memory of which the cache has plenty.
  const bool has_spares = waits && 4 * working <= affordable;
  const std::size_t threads =
      std::max(working, std::min(has_spares ? working * 3 / 2 : 0, allowed_threads()));
  // The buffers of direct transfers come out of the cache, where they never take what one task needs.
  const std::uint64_t cache = spare - threads * (scratch + slice);
  const std::uint64_t buffers =
      std::min(waits ? threads * DirectIo::buffer_bytes : 0, cache - schedule.width() * slice);
  return {.threads = working,
          .spare_threads = threads - working,
          .record_bytes = slice,
          .cache_bytes = cache - buffers,
          .fixed_bytes = program_bytes + tables + threads * scratch + buffers,
          .can_vote = can_vote};
}

std::uint64_t in_mebibytes(std::uint64_t bytes) {
  return (bytes + mebibyte - 1) / mebibyte;
}

}  // namespace

std::size_t wanted_threads(const SearchOptions& options) {
  constexpr std::size_t most_threads = 4096;
  const std::size_t threads = options.threads ? *options.threads : allowed_cpus();
  if (threads == 0 || threads > most_threads) {
    throw InputError(
        fmt::format("cannot search with {} threads: the range is 1 to {}", threads, most_threads));
  }
  return std::min(threads, allowed_threads());
}

std::uint64_t wanted_memory_bytes(const SearchOptions& options) {
  // The other half is left to the file cache, and to the people who share the machine.
  const std::uint64_t allowed = allowed_memory_bytes();
  return std::min(options.memory_bytes.value_or(allowed / 2), allowed);
}

void require_memory(const SearchOptions& options, std::uint64_t needed_bytes) {
  const std::uint64_t budget = wanted_memory_bytes(options);
  if (budget < needed_bytes) {
    throw InputError(fmt::format("a memory budget of {} bytes is too small: this search needs at least {}M",
                                 budget, in_mebibytes(needed_bytes)));
  }
}

std::uint64_t memory_store_bytes(const SearchOptions& options) {
  const std::uint64_t budget = wanted_memory_bytes(options);
  if (!options.work_dirs.empty() || budget <= program_bytes) {
    return 0;
  }
  // The search gets half of a small budget, and a quarter of a large one.
  const std::uint64_t spare = budget - program_bytes;
  return spare - std::max(spare / 4, std::min(spare / 2, 1024 * mebibyte));
}

Budget divide_budget(const Layout& layout, const Schedule& schedule, const SearchOptions& options) {
  const std::uint64_t densest = most_slice_bytes(layout);
  const std::uint64_t required_slice = options.max_depth ? std::min(densest, least_slice_bytes) : densest;
  const std::uint64_t to_vote = least_voting_bytes(layout, schedule);
  const bool must_vote = options.compression == Compression::smallest;
  const std::uint64_t least = must_vote ? to_vote : least_search_bytes(layout, schedule, required_slice);
  require_memory(options, program_bytes + (options.work_dirs.empty() ? 2 * least : least));
  const Budget without_votes = share_out(layout, schedule, options, false);
  if (search_bytes(options) < to_vote) {
    return without_votes;
  }
  // Unless it is asked for, the vote must cost no thread.
  const Budget with_votes = share_out(layout, schedule, options, true);
  return must_vote || with_votes.threads == without_votes.threads ? with_votes : without_votes;
}

void throw_slices_too_large(const Layout& layout) {
  const std::uint64_t needed = least_search_bytes(layout, Schedule(layout), most_slice_bytes(layout));
  throw OutOfMemoryError(fmt::format(
      "the slices of this depth outgrow the memory budget: give it more, up to the {}M that a whole search "
      "needs in a work folder",
      in_mebibytes(program_bytes + needed)));
}

void throw_cannot_vote(const Layout& layout) {
  throw OutOfMemoryError(fmt::format(
      "this search has slices in the smallest compression, and no memory to read them: give it more "
      "memory or fewer threads; one thread needs {}M",
      in_mebibytes(program_bytes + least_voting_bytes(layout, Schedule(layout)))));
}

}  // namespace tilecensus
