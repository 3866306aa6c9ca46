// How many depths the next pass makes, and how it compresses the last of them.
#pragma once

#include <cstdint>
#include <optional>

#include "enumerator/forecast/forecast.hpp"
#include "enumerator/search/search_context.hpp"

namespace tilecensus {

/// The antipodes are the last ball less the one a period before, and the last is known only a step later. So
/// a search keeps its latest balls once so few states are left that it may end within a period. This errs
/// early, which costs disk space only while the balls are far past their largest.
bool end_is_near(const Puzzle& puzzle, std::uint64_t states_found, std::uint64_t component_size);

/// Tells a forecast from which depth on a search will keep its balls.
void foresee_kept_balls(Forecast& forecast, const SearchSetup& setup, bool lists_last_depth = false);

struct PassPlan {
  Pass pass;
  Pass next_pass;  ///< as far as it is foreseen
  MixPlan mix;
};

/// For one rank. Without a forecast, a pass has one depth.
PassPlan plan_pass(const SearchContext& context, const SearchState& state, const CodingPolicy& policy,
                   const std::optional<Forecast>& forecast);

}  // namespace tilecensus
