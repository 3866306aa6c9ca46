#include "enumerator/search/mix_planner.hpp"

#include <algorithm>
#include <utility>

#include "enumerator/search/ball_budget.hpp"

namespace tilecensus {
namespace {

/// For the tasks under way, the swing of the balance, and the error of the lingering share.
constexpr double margin_share = 0.01;

/// Near the end, up to two more balls than the period are held at once.
double budget_while_keeping(const SearchState& state, std::size_t period, double room_bytes) {
  const std::size_t depth = state.depths.size();
  const std::size_t most_before = period + 1;
  const std::size_t balls_before = std::min(depth - state.kept_from.value_or(depth), most_before);
  double free_bytes = room_bytes;
  for (const DepthReport& report : std::span(state.depths).last(balls_before)) {
    free_bytes -= static_cast<double>(report.ball_bytes);
  }
  const double packed = next_packed_bytes(state.depths);
  const double growth = packed > 0 ? packed / static_cast<double>(state.depths.back().packed_bytes) : 1;
  return budget_among_kept(free_bytes, growth, most_before - balls_before);
}

}  // namespace

std::vector<Coding> codings_for(Compression compression, bool in_memory, bool can_vote) {
  switch (compression) {
    case Compression::fast:
      return {Coding::fast};
    case Compression::small:
      return {Coding::small};
    case Compression::smallest:
      return {can_vote ? Coding::voted : Coding::small};
    case Compression::automatic:
      break;
  }
  std::vector<Coding> codings{Coding::fast, Coding::small};
  if (in_memory) {
    codings.insert(codings.begin(), Coding::packed);
  }
  if (can_vote) {
    codings.push_back(Coding::voted);
  }
  return codings;
}

MixPlan plan_mix(const SearchState& state, Workshop& workshop, std::vector<Coding> codings,
                 double live_room_bytes) {
  const std::size_t depth = state.depths.size();
  const Team& team = workshop.team();
  const BallProfile profile(workshop.layout(), workshop.schedule(), state.slice_counts);
  // The room that all ranks have for one copy of each slice.
  const double room = (1 - margin_share) * live_room_bytes / team.load().held;
  const bool keeps_inputs = state.kept_from && *state.kept_from < depth;
  const double budget = keeps_inputs ? budget_while_keeping(state, workshop.schedule().period(), room)
                                     : room / (1 + profile.lingering_share());
  const double own_share = profile.share_of(team.outputs(depth), depth);
  return {.codings = std::move(codings),
          .budget_bytes = own_share * budget,
          .packed_bytes = own_share * next_packed_bytes(state.depths),
          .alarm_bytes = live_room_bytes};
}

}  // namespace tilecensus
