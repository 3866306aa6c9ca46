#include "enumerator/search/antipodes.hpp"

#include <algorithm>
#include <set>

#include "enumerator/search/ball_reader.hpp"

namespace tilecensus {

bool end_is_near(const Puzzle& puzzle, std::uint64_t states_found, std::uint64_t component_size) {
  constexpr std::uint64_t few_states = 1 << 12;
  // A dense graph's histogram can end abruptly; small ones can afford to keep balls from the middle on.
  const bool may_end_abruptly = !puzzle.shape() && puzzle.cells() <= 12;
  return states_found + std::max(few_states, component_size / (may_end_abruptly ? 2 : 64)) >= component_size;
}

std::vector<Position> list_antipodes(const SearchContext& context, const SearchState& state) {
  const Layout& layout = context.setup.layout;
  const std::size_t radius = state.next_depth() - 2;
  const std::size_t period = context.setup.schedule.period();
  if (!state.kept_from || *state.kept_from > radius - std::min(radius, period)) {
    return {};
  }
  const Ball earlier = radius < period ? Ball() : context.part.own_ball(radius - period);
  const Ball last = context.part.own_ball(radius);

  // A later call may ask for more than this one, when the balls are gone.
  const std::size_t limit = std::max(context.setup.options.antipode_limit, SearchOptions().antipode_limit);
  std::set<Position> first;
  const auto admit = [&](const Position& position) {
    first.insert(position);
    if (first.size() > limit) {
      first.erase(std::prev(first.end()));
    }
  };
  const auto admit_with_image = [&](Address address) {
    const Position position = layout.position(address);
    admit(position);
    admit(layout.mirrored(position));
    return true;
  };
  for (const RecordInfo& record : last.records()) {
    if (const RecordInfo before = earlier[slice_of(record)]; record.count > before.count) {
      visit_gained(context.workers, slice_of(record), before, record, admit_with_image);
    }
  }
  std::ranges::for_each(context.part.gather(first), admit);
  return {first.begin(), first.end()};
}

}  // namespace tilecensus
