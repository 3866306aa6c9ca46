// What is settled before a search starts: its layout, its threads, and how it spends its memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/forecast/coding_mix.hpp"
#include "enumerator/layout/schedule.hpp"
#include "enumerator/search/resources.hpp"
#include "storage/records/disk_store.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// What a caller within the library may choose beyond the public options.
struct SearchSettings {
  /// A work folder is resumed only for the same puzzle and purpose.
  std::string purpose{run_purpose};
  /// For a new search. By default, the one that the options ask for.
  std::optional<LayoutSpec> layout = {};
  /// The folders and the hooks are filled in from the options.
  DiskStoreOptions disk = {};
  /// A slice with less packed input is too small to gain from a costly coding.
  std::uint64_t least_costly_bytes = usual_least_costly_bytes;
  bool stores_every_ball = false;
  /// Of the pass that the store holds a part of, which must be finished.
  std::size_t begun_pass_length = 1;
  /// A low one lets a test spill tiny slices.
  std::uint64_t most_cache_bytes = UINT64_MAX;
};

/// The layout with which a new search starts.
LayoutSpec layout_for(const Puzzle& puzzle, const SearchOptions& options,
                      const SearchSettings& settings = {});

/// The options' limit if they give one, and else the one that the state remembers.
std::optional<std::uint64_t> disk_limit_for(const SearchState& state, const SearchOptions& options);
/// Sets the state's last depth, and its compression, disk limit and out_dir if the options give those.
void apply_options(const SearchOptions& options, SearchState& state);

/// For a slice that is not empty: the task lists, the saved state and the store's table, with the copies made
/// to commit it.
inline constexpr std::uint64_t bookkeeping_bytes_per_slice = 768;

/// How a search spends the memory that its store does not take.
struct MemoryBudget {
  std::size_t threads = 0;         ///< fewer than wanted, if memory is short
  std::size_t spare_threads = 0;   ///< further ones, which take over a core while others wait for the disk
  std::uint64_t record_bytes = 0;  ///< each thread's buffer for one record
  std::uint64_t cache_bytes = 0;   ///< the decoded inputs, which all threads share
  std::uint64_t fixed_bytes = 0;   ///< the program, the tables and the threads' scratch space
  std::uint64_t bookkeeping_bytes = 0;
  std::size_t longest_pass = 1;   ///< for which the bookkeeping is enough
  bool allows_costly = false;     ///< whether the scratch space allows for the costly codings
  std::uint64_t most_slices = 0;  ///< that are not empty, and that the bookkeeping can hold
  /// The budgets with which one thread could work on the densest slices, without a costly coding and with
  /// one.
  std::uint64_t needed_for_densest = 0;
  std::uint64_t needed_for_costly = 0;

  [[nodiscard]] std::size_t all_threads() const { return threads + spare_threads; }

  /// These throw OutOfMemoryError, with the budget that would do.
  void require_fit(std::uint64_t needed, std::uint64_t capacity) const;
  [[noreturn]] void throw_slices_too_large() const;
};

/// Making one touches no file.
struct SearchSetup {
  /// Throws InputError for options that cannot work.
  SearchSetup(const Puzzle& puzzle, const LayoutSpec& spec, SearchOptions of_options,
              SearchSettings of_settings = {});
  SearchSetup(const SearchSetup&) = delete;
  SearchSetup& operator=(const SearchSetup&) = delete;

  SearchOptions options;
  SearchSettings settings;
  Kernel kernel;
  Resources resources;
  std::vector<std::filesystem::path> folders;  ///< this rank's
  Layout layout;
  Schedule schedule;
  /// The size of the goal's component, unless the search goes beyond that. It only guides plans: an empty
  /// layer ends the search.
  std::optional<std::uint64_t> component_size;
  /// Nothing if the search may choose for each pass.
  std::optional<std::size_t> pass_length;
  MemoryBudget budget;
};

}  // namespace tilecensus
