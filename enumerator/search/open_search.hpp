#pragma once

#include <memory>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/search/search_setup.hpp"
#include "storage/records/record_store.hpp"

namespace tilecensus {

/// A search that is ready for its next depth.
struct OpenSearch {
  std::unique_ptr<const SearchSetup> setup;
  SearchState state;
  /// Null if a stop was requested while the work folders were checked. Then the state is all that is known.
  std::unique_ptr<RecordStore> store = nullptr;
  std::size_t ranks_on_disk = 1;  ///< among which the free space is shared

  /// The result of a search that has no store.
  [[nodiscard]] Census stopped_census() const;
};

/// Starts a search, or resumes the one in the work folders. Bad options are refused before a folder is made.
OpenSearch open_search(const Puzzle& puzzle, SearchOptions options, const SearchSettings& settings = {});

}  // namespace tilecensus
