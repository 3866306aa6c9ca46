#pragma once

#include <functional>

#include "enumerator/search/block_search.hpp"
#include "enumerator/solve/draft.hpp"
#include "enumerator/solve/tables/table_file.hpp"

namespace tilecensus {

/// Runs the search, and fills the draft with a mapped body. A complete census goes to `on_census` before the
/// body is checked.
Census search_and_write(BlockSearch& search, const TableHeader& header, Draft& draft,
                        const std::function<void(const Census&)>& on_census);

}  // namespace tilecensus
