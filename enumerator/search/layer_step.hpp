// One depth: makes each slice of the next ball from its inputs, and erases those as they fall out of use.
//
// An input is erased only after all its readers were put. So at every instant the store holds, for each
// output, either the output or all its inputs, and a step that starts again needs to know nothing else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/cluster/rank_part.hpp"
#include "enumerator/forecast/coding_mix.hpp"
#include "enumerator/layout/routes.hpp"
#include "enumerator/search/worker_pool.hpp"

namespace tilecensus {

/// What a step works with.
struct SearchContext {
  const SearchSetup& setup;
  const Routes& routes;
  RecordStore& store;
  WorkerPool& workers;
  const RankPart& part;
};

struct StepOrder {
  std::size_t depth = 0;  ///< of the ball to make
  MixPlan mix;
  /// One more state for the ball, with a blank of this depth's colour. With a mirror, its own image.
  std::optional<Position> seed;
  bool keep_inputs = false;
  /// Throws CheckError if a slice comes out smaller.
  const SliceCounts& earlier_counts;
  /// Told the fraction of this call's work that is done, after each task, one call at a time.
  std::function<void(double)> on_task;
  /// Set if the inputs' ball is not yet settled. The step settles it beside its first tasks, and calls this
  /// before it erases any input.
  std::function<void()> on_settled = {};
};

/// Returns whether the ball is whole on every rank, which it is unless a stop was requested. Adds this rank's
/// costs to `report`, and its codings to `mix`.
bool run_layer_step(const SearchContext& context, const StepOrder& order, DepthReport& report,
                    MixReport& mix);

}  // namespace tilecensus
