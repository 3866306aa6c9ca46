#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/forecast/coding_mix.hpp"
#include "enumerator/search/memory_budget.hpp"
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
};

/// The layout with which a new search starts.
LayoutSpec layout_for(const Puzzle& puzzle, const SearchOptions& options,
                      const SearchSettings& settings = {});

/// All that is settled before a search starts. Making one touches no file.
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
  MemoryBudget budget;
};

}  // namespace tilecensus
