// One depth: makes each slice of the next ball from its inputs, and erases those as they fall out of use.
//
// An input is erased only after all its readers were put. So at every instant the store holds, for each
// output, either the output or all its inputs, and a step that starts again needs to know nothing else.
#pragma once

#include <functional>
#include <optional>

#include "enumerator/search/search_context.hpp"

namespace tilecensus {

/// A step makes these calls one at a time.
struct StepHooks {
  /// After each task, with the fraction of this step's work that is done.
  std::function<void(double)> on_task;
  /// Set if the inputs' ball is not yet settled. The step settles it beside its first tasks, and calls this
  /// before it erases any input.
  std::function<void()> on_settled;
};

/// Makes the ball of the state's next depth, and adds this rank's costs to its unfinished one. Returns
/// nothing unless the ball is whole on every rank, which it is unless a stop was requested. Throws CheckError
/// if a slice comes out smaller than the state has counted it.
std::optional<MixReport> run_layer_step(const SearchContext& context, SearchState& state,
                                        const MixPlan& mix_plan, const StepHooks& hooks);

}  // namespace tilecensus
