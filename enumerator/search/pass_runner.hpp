// One pass: makes a later ball from the stored one, and erases that as it falls out of use.
//
// At every instant the store has, for each slice of the last depth, either that slice or enough earlier ones
// to make it, and the count of each middle slice that need not be made again. So a pass that starts again
// needs to know nothing else.
#pragma once

#include <functional>
#include <optional>

#include "enumerator/search/pass_plan.hpp"
#include "enumerator/search/search_context.hpp"

namespace tilecensus {

/// A pass makes these calls one at a time.
struct PassHooks {
  /// After each task, with its fraction of the work that was left.
  std::function<void(double)> on_task;
  /// Set if the inputs' ball is not yet settled. The pass settles it beside its first tasks, and calls this
  /// before it erases any input.
  std::function<void()> on_settled;
};

/// Makes the plan's depths, and adds this rank's costs to the state's unfinished ones. Returns nothing unless
/// the last ball is whole on every rank, which it is unless a stop was requested. Throws CheckError if a
/// slice comes out smaller than the state has counted it.
std::optional<MixReport> run_pass(const SearchContext& context, SearchState& state, const PassPlan& plan,
                                  const PassHooks& hooks);

}  // namespace tilecensus
