#include "enumerator/search/pass_plan.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "enumerator/forecast/growth_model.hpp"
#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

/// No ball outgrows the one that its pass starts from by this much.
constexpr double ample_growth = 64;

/// Near the end, up to two more balls than the period are held at once. The next shares what the kept ones
/// leave with those after it, which grow as it does.
double budget_while_keeping(const SearchState& state, std::size_t period, double free_bytes) {
  const std::size_t depth = state.next_depth();
  const std::size_t balls_before = std::min(depth - state.kept_from.value_or(depth), period + 1);
  for (const DepthReport& report : std::span(state.depths).last(balls_before)) {
    free_bytes -= static_cast<double>(report.ball_bytes);
  }
  const double packed = next_packed_bytes(state.depths);
  const double growth = packed > 0 ? packed / static_cast<double>(state.depths.back().packed_bytes) : 1;
  double balls = 0;
  for (std::size_t ball = 0; balls_before + ball < period + 2; ++ball) {
    balls += std::pow(growth, static_cast<double>(ball));
  }
  return free_bytes / balls;
}

/// The part of the next ball that this rank makes. All of it, if that colour has no ball yet.
double own_fraction(const SearchContext& context, const SearchState& state) {
  double own = 0;
  double all = 0;
  for (const auto [slice, states] : state.slice_counts.entries) {
    const bool counts = context.setup.schedule.is_output(slice, state.next_depth());
    const double weight = counts ? slice_weight(context.setup.layout, states) : 0;
    own += context.owns(slice) ? weight : 0;
    all += weight;
  }
  return all > 0 ? own / all : 1;
}

/// The first depth at which the end may be near, or else `last`. A pass that went further could lose the
/// antipodes. So this trusts no forecast, and only that layers grow no faster than they did.
std::size_t before_the_end(const SearchState& state, std::uint64_t component_size, std::size_t last) {
  constexpr std::size_t depths_needed = 4;
  std::size_t depth = state.next_depth();
  if (state.kept_from || state.depths.size() < depths_needed) {
    return depth;
  }
  std::vector<double> layers =
      transformed(std::span(state.depths).last(depths_needed),
                  [](const DepthReport& report) { return static_cast<double>(report.states); });
  // Over two depths, so that the odd/even zigzag cancels.
  const double growth = std::max({1.0, layers[3] / layers[1], layers[2] / layers[0]});
  for (auto states = static_cast<double>(state.states()); depth < last; ++depth) {
    layers.push_back(growth * layers[layers.size() - 2]);
    states = std::min(states + layers.back(), static_cast<double>(component_size));
    if (end_is_near(state.puzzle, static_cast<std::uint64_t>(states), component_size)) {
      break;
    }
  }
  return depth;
}

MixPlan plan_mix(const SearchContext& context, const SearchState& state, const CodingPolicy& policy,
                 Pass pass, const std::optional<Forecast>& forecast) {
  const SearchSetup& setup = context.setup;
  const double own_capacity = policy.live_capacity * context.load.held;
  MixPlan plan{.codings = policy.codings,
               .least_costly_bytes = setup.settings.least_costly_bytes,
               .ratios = state.ratios,
               .budget_bytes = own_capacity,
               .alarm_bytes = own_capacity};
  const double latest_bytes =
      state.depths.empty() ? 0 : static_cast<double>(state.depths.back().packed_bytes);
  if ((latest_bytes > 0 && policy.live_capacity > ample_growth * latest_bytes) ||
      policy.codings.size() == 1) {
    return plan;
  }
  double budget = 0;
  if (state.keeps_latest_ball()) {
    budget = budget_while_keeping(state, setup.schedule.period(), policy.ball_budget({}));
  } else if (pass.length() > 1 && forecast && pass.last < forecast->depths()) {
    budget = forecast->ball_budget(pass, policy);
  } else {
    budget = policy.ball_budget(overlap_of(setup.layout, setup.schedule, state.slice_counts));
  }
  const double fraction = own_fraction(context, state);
  plan.budget_bytes = fraction * budget;
  plan.packed_bytes = fraction * next_packed_bytes(state.depths, pass.length());
  return plan;
}

}  // namespace

bool end_is_near(const Puzzle& puzzle, std::uint64_t states_found, std::uint64_t component_size) {
  constexpr std::uint64_t few_states = 1 << 12;
  // A dense graph's histogram can end abruptly; small ones can afford to keep balls from the middle on.
  const bool may_end_abruptly = !puzzle.shape() && puzzle.cells() <= 12;
  return states_found + std::max(few_states, component_size / (may_end_abruptly ? 2 : 64)) >= component_size;
}

void foresee_kept_balls(Forecast& forecast, const SearchSetup& setup, bool lists_last_depth) {
  const std::size_t last = forecast.depths() - 1;
  const auto is_near = [&](double states) {
    return end_is_near(setup.layout.puzzle(), static_cast<std::uint64_t>(states),
                       setup.component_size.value_or(0));
  };
  std::size_t depth = 0;
  for (double states = 1; depth < last && !is_near(states);) {
    states += forecast.states(++depth);
  }
  forecast.keep_balls_from(lists_last_depth ? std::min(depth, last - std::min(last, setup.schedule.period()))
                                            : depth);
}

PassPlan plan_pass(const SearchContext& context, const SearchState& state, const CodingPolicy& policy,
                   const std::optional<Forecast>& forecast) {
  // A search that fills a table has an owner, which needs every ball.
  const bool may_be_long = forecast && policy.longest_pass > 1 && state.owner_state.empty();
  const auto best_from = [&](std::size_t first) {
    return may_be_long && first < forecast->depths() ? forecast->passes(policy, first).front() : Pass{first};
  };
  Pass pass = best_from(state.next_depth());
  pass.last = before_the_end(state, context.setup.component_size.value_or(0), pass.last);
  pass.last = deepest_stored(context.store, pass.first).value_or(pass.last);
  return {pass, best_from(pass.last + 1), plan_mix(context, state, policy, pass, forecast)};
}

}  // namespace tilecensus
