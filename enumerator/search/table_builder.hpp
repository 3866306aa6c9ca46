#pragma once

#include <filesystem>

#include "enumerator/search/block_search.hpp"

namespace tilecensus {

/// enumerate(), which also saves the distance table if the search completes. With work folders, a stopped
/// run leaves TABLE.partial beside the table, and the same call resumes both.
///
/// Throws InputError, before it searches, if this search cannot give a whole table.
Census enumerate_with_table(const Puzzle& puzzle, const SearchOptions& options,
                            const std::filesystem::path& table, const SearchSettings& settings = {});

}  // namespace tilecensus
