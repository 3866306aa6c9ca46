#pragma once

#include "enumerator/search/search_setup.hpp"
#include "enumerator/solve/draft.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {

using OnCensus = std::function<void(const Census&)>;

/// The size of the file, with the default layout.
std::uint64_t planned_table_bytes(const Puzzle& puzzle);

/// enumerate_with_table(), with settings.
Census build_table(const Puzzle& puzzle, const SearchOptions& options, const std::filesystem::path& table,
                   const SearchSettings& settings, const OnCensus& on_census = {});

/// Searches. If the search completes, the draft is a whole table, or has no file because an earlier call
/// with these work folders has saved it.
Census write_table(const Puzzle& puzzle, SearchOptions options, Draft& draft, const SearchSettings& settings,
                   const OnCensus& on_census);

}  // namespace tilecensus
