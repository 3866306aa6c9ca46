#include "enumerator/search/search_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/codec/slice_codec.hpp"
#include "enumerator/kernels/block_sources.hpp"
#include "enumerator/puzzle/component.hpp"
#include "storage/system/direct_io.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// The slices with which a search to a limited depth may start.
constexpr std::uint64_t least_slices = 1 << 16;
/// A thread's stack and zstd's contexts.
constexpr std::uint64_t thread_overhead_bytes = 1 << 20;
/// The most that a kernel's tables take. Those of two symmetries count as a part of the program.
constexpr std::uint64_t shuffle_bytes_of_four_symmetries = 3 << 18;
/// The space for a slice with which a search to a limited depth may start.
constexpr std::uint64_t least_slice_bytes = 1 << 20;
/// What a state takes if it is alone in its block.
constexpr std::uint64_t most_bytes_per_state = 32;

/// With more slices than this, a pass has one depth, since each would need its own bookkeeping.
constexpr std::uint64_t most_slices_for_long_passes = 1 << 16;

/// The sizes of a search's parts.
struct Footprints {
  Footprints(const Layout& layout, const Schedule& schedule, std::uint64_t most_states, std::uint64_t slices)
      : tables(Routes::memory_bytes(layout) + layout.symmetries() / 4 * shuffle_bytes_of_four_symmetries),
        bookkeeping(slices * bookkeeping_bytes_per_slice),
        thread(BlockSources::memory_bytes(layout.blocks_per_slice(), schedule.width() + 1) +
               5 * chunk_capacity(layout).footprint() + thread_overhead_bytes),
        densest_slice(
            std::min(most_slice_bytes(layout), least_slice_bytes + most_states * most_bytes_per_state)),
        densest_ball(layout.slices() / 2 * densest_slice),
        inputs(schedule.width()),
        costly(costly_memory(layout)) {}

  /// What one thread needs to work on slices of this size.
  [[nodiscard]] std::uint64_t one_thread(std::uint64_t slice) const {
    return tables + bookkeeping + thread + (inputs + 1) * slice;
  }

  std::uint64_t tables;
  std::uint64_t bookkeeping;
  std::uint64_t thread;
  std::uint64_t densest_slice;
  std::uint64_t densest_ball;
  std::uint64_t inputs;  ///< of one task
  CodecMemory costly;
};

/// The part of the budget that is neither the program's nor the store's.
std::uint64_t search_bytes(const Resources& resources) {
  return resources.memory_bytes - program_bytes - resources.store_bytes;
}

/// Divides the budget, once it is known to be enough for one thread.
MemoryBudget apportion(const Footprints& sizes, const Resources& resources, bool allows_costly) {
  const CodecMemory costly = allows_costly ? sizes.costly : CodecMemory{};
  const std::uint64_t tables = sizes.tables + costly.shared_bytes;
  const std::uint64_t scratch = sizes.thread + costly.thread_bytes;
  const std::uint64_t spare = search_bytes(resources) - tables - sizes.bookkeeping;
  // Until a ball outgrows the file cache, that does the waiting.
  const bool waits =
      resources.medium == Medium::disk && sizes.densest_ball > DiskStoreOptions().direct_above_bytes;
  // Each further thread needs its scratch space and a record, and brings about one more input into the cache.
  const std::uint64_t slice = std::min(sizes.densest_slice, (spare - scratch) / (sizes.inputs + 1));
  const std::uint64_t after_first = spare - scratch - (sizes.inputs + 1) * slice;
  const std::size_t affordable = 1 + after_first / (scratch + 2 * slice);
  const std::size_t working = std::min(resources.threads, affordable);
  // Spare threads may take only memory of which the cache has plenty.
  const bool has_spares = waits && 4 * working <= affordable;
  const std::size_t threads =
      std::max(working, std::min(has_spares ? working * 3 / 2 : 0, resources.thread_limit));
  // The buffers of direct transfers come out of the cache, where they never take what one task needs.
  const std::uint64_t cache = spare - threads * (scratch + slice);
  const std::uint64_t buffers =
      std::min(waits ? threads * DirectIo::buffer_bytes : 0, cache - sizes.inputs * slice);
  return {.threads = working,
          .spare_threads = threads - working,
          .record_bytes = slice,
          .cache_bytes = cache - buffers,
          .fixed_bytes = program_bytes + tables + threads * scratch + buffers,
          .bookkeeping_bytes = sizes.bookkeeping,
          .allows_costly = allows_costly};
}

/// The most depths that a pass should have, if each takes so many of the spare bytes.
std::size_t affordable_pass(std::uint64_t states, std::uint64_t spare_bytes, std::uint64_t bytes_per_depth) {
  // A longer one would gain little, and a stop would lose more. A small search gains nothing.
  constexpr std::uint64_t longest = 8;
  constexpr std::uint64_t least_states = std::uint64_t{1} << 30;
  constexpr std::uint64_t spare_per_bookkeeping_byte = 8;
  return states < least_states
             ? 1
             : std::min(longest, 1 + spare_bytes / spare_per_bookkeeping_byte / bytes_per_depth);
}

/// A search to the end must have memory for the densest slices possible. One with a last depth may never meet
/// them, so it starts with less, and throws OutOfMemoryError if it does.
MemoryBudget divide_memory(const Layout& layout, const Schedule& schedule, const Resources& resources,
                           const SearchOptions& options, std::uint64_t most_states,
                           std::optional<std::size_t> pass_length, std::size_t begun_pass_length) {
  const bool needs_costly = is_costly(traits_of(options.compression).coding);
  const std::uint64_t all_slices = std::min<std::uint64_t>(layout.slices(), most_states);
  std::uint64_t slices = options.max_depth ? std::min(all_slices, least_slices) : all_slices;
  Footprints sizes(layout, schedule, most_states, slices);
  const std::uint64_t for_further_depth = (1 + all_slices / schedule.period()) * bookkeeping_bytes_per_slice;
  const std::size_t least_pass = std::max(pass_length.value_or(1), begun_pass_length);
  sizes.bookkeeping += (least_pass - 1) * for_further_depth;
  const std::uint64_t for_densest = sizes.one_thread(sizes.densest_slice);
  const std::uint64_t costly_bytes = sizes.costly.shared_bytes + sizes.costly.thread_bytes;
  const std::uint64_t to_start =
      options.max_depth ? std::min(for_densest, sizes.one_thread(least_slice_bytes)) : for_densest;
  // A vote gains nothing on small blocks, and cannot number the shuffles of an axis with alike tiles.
  const bool may_vote =
      !layout.puzzle().goal().has_alike_tiles() || layout.shape().planes() == max_block_planes;
  const bool must_vote = may_vote && needs_costly;
  const std::uint64_t least = must_vote ? for_densest + costly_bytes : to_start;
  resources.require_memory(program_bytes + (resources.medium == Medium::memory ? 2 * least : least));

  // Of the bookkeeping that it may start without, it gets all if the densest slices then still fit, and
  // otherwise half of what is left.
  const std::uint64_t for_other_slices = (all_slices - slices) * bookkeeping_bytes_per_slice;
  const std::uint64_t available = search_bytes(resources);
  const bool all_fits = available >= std::max(least, for_densest) + for_other_slices;
  const std::uint64_t granted =
      all_fits ? for_other_slices : std::min(for_other_slices, (available - least) / 2);
  sizes.bookkeeping += granted;
  slices += granted / bookkeeping_bytes_per_slice;

  const std::uint64_t spare = available - std::min(available, for_densest + granted + costly_bytes);
  const std::size_t longest_pass =
      std::max(least_pass, pass_length.value_or(affordable_pass(most_states, spare, for_further_depth)));
  sizes.bookkeeping += (longest_pass - least_pass) * for_further_depth;

  MemoryBudget budget = apportion(sizes, resources, false);
  if (may_vote && available >= for_densest + granted + costly_bytes) {
    // Unless it is asked for, a costly coding must take no thread.
    const MemoryBudget with_costly = apportion(sizes, resources, true);
    budget = needs_costly || with_costly.threads == budget.threads ? with_costly : budget;
  }
  budget.longest_pass = longest_pass;
  budget.most_slices = slices < all_slices ? slices : UINT64_MAX;
  budget.needed_for_densest = program_bytes + for_densest + for_other_slices;
  budget.needed_for_costly = budget.needed_for_densest + costly_bytes;
  return budget;
}

/// Nothing if the search may choose. Listings, floods and clusters need every ball.
std::optional<std::size_t> fixed_pass_length(const Layout& layout, const SearchOptions& options,
                                             const SearchSettings& settings) {
  if (options.pass_length && (*options.pass_length == 0 || *options.pass_length > max_pass_length)) {
    throw InputError(fmt::format("a pass cannot have {} depths: the range is 1 to {}", *options.pass_length,
                                 max_pass_length));
  }
  const bool may_be_long = settings.purpose == run_purpose && !settings.stores_every_ball &&
                           options.cluster.size() == 1 && layout.slices() <= most_slices_for_long_passes;
  return may_be_long ? options.pass_length : 1;
}

}  // namespace

LayoutSpec layout_for(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings) {
  if (settings.layout) {
    return *settings.layout;
  }
  return choose_layout(puzzle, {.symmetry = options.symmetry, .variant = options.layout_variant});
}

std::optional<std::uint64_t> disk_limit_for(const SearchState& state, const SearchOptions& options) {
  const std::optional<std::uint64_t> limit =
      options.disk_limit_bytes ? options.disk_limit_bytes : state.disk_limit_bytes;
  return limit == no_disk_limit ? std::nullopt : limit;
}

void apply_options(const SearchOptions& options, SearchState& state) {
  if (!state.complete) {
    state.compression =
        options.compression == Compression::automatic ? state.compression : options.compression;
    state.max_depth = options.max_depth;
  }
  state.disk_limit_bytes = disk_limit_for(state, options);
  if (options.out_dir) {
    state.out_dir = options.out_dir->empty() ? std::nullopt : std::optional(absolute(*options.out_dir));
  }
}

SearchSetup::SearchSetup(const Puzzle& puzzle, const LayoutSpec& spec, SearchOptions of_options,
                         SearchSettings of_settings)
    : options(std::move(of_options)),
      settings(std::move(of_settings)),
      kernel(resolve_kernel(options.kernel)),
      resources(options),
      folders(rank_folders(options.work_dirs, options.cluster.rank())),
      layout(puzzle, spec),
      schedule(layout),
      component_size(settings.purpose == run_purpose || settings.purpose == listing_purpose
                         ? std::optional(GoalComponent(puzzle).size())
                         : std::nullopt),
      pass_length(fixed_pass_length(layout, options, settings)),
      budget(divide_memory(layout, schedule, resources, options,
                           component_size.value_or(arrangements(puzzle.goal())), pass_length,
                           settings.begun_pass_length)) {
  budget.cache_bytes = std::min(budget.cache_bytes, settings.most_cache_bytes);
}

void MemoryBudget::require_fit(std::uint64_t needed, std::uint64_t capacity) const {
  if (needed > capacity) {
    throw_slices_too_large();
  }
}

void MemoryBudget::throw_slices_too_large() const {
  throw OutOfMemoryError(fmt::format(
      "the slices of this depth outgrow the memory budget: give it more, up to the {} that a whole search "
      "needs in a work folder",
      format_budget(needed_for_densest)));
}

}  // namespace tilecensus
