// The first depths of a search, run in memory to give a forecast something to fit.
#pragma once

#include <vector>

#include "enumerator/search/forecast.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

struct Trial {
  LayoutSpec layout;
  StateSpace space;
  std::vector<DepthReport> depths;  ///< coded `small`
  std::size_t threads = 0;
  Forecast forecast;  ///< up to the options' max_depth
};

enum class TrialLength {
  glance,  ///< just enough states to fit the growth law
  full,    ///< a few seconds of work
};

/// Searches with the options' layout, kernel and threads, and touches no file. Its length is an amount of
/// work, not a time, so the sizes that it foretells are the same on every call. Only a stop request makes it
/// end sooner.
Trial run_trial(const Puzzle& puzzle, const SearchOptions& options, TrialLength length);

}  // namespace tilecensus
