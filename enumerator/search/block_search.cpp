#include "enumerator/search/block_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "enumerator/puzzle/lists.hpp"
#include "enumerator/search/ball_reader.hpp"

namespace tilecensus {
namespace {

/// The first antipodes in numerical order, once a layer is empty; none if their balls were not kept. All
/// ranks must call it, and all get one answer.
std::vector<Position> list_antipodes(const SearchContext& context, const SearchState& state) {
  const Layout& layout = context.setup.layout;
  const std::size_t radius = state.radius();
  const std::size_t period = context.setup.schedule.period();
  if (!state.kept_from || *state.kept_from > radius - std::min(radius, period)) {
    return {};
  }
  const Ball earlier = radius < period ? Ball() : context.own_ball(radius - period);
  const Ball last = context.own_ball(radius);

  // A later call may ask for more than this one, when the balls are gone.
  const std::size_t limit = std::max(context.setup.options.antipode_limit, SearchOptions().antipode_limit);
  std::set<Position> first;
  const auto admit = [&](const Position& position) {
    first.insert(position);
    if (first.size() > limit) {
      first.erase(std::prev(first.end()));
    }
  };
  const auto admit_with_images = [&](Address address) {
    const Position position = layout.position(address);
    for (const SliceImage image : layout.images(address.slice)) {
      admit(layout.symmetry(image.symmetry).image(position));
    }
    return true;
  };
  for (const RecordInfo& record : last.records()) {
    if (const RecordInfo before = earlier[slice_of(record)]; record.count > before.count) {
      visit_gained(context.workers, slice_of(record), before, record, admit_with_images);
    }
  }
  std::ranges::for_each(context.gather(first), admit);
  return {first.begin(), first.end()};
}

/// Divides a pass's times among its depths by their packed bytes. The last depth stands for the pass.
void apportion_costs(const DepthReport& costs, std::span<DepthReport> depths) {
  const auto weight_of = [](const DepthReport& report) {
    return 1 + static_cast<double>(report.packed_bytes);
  };
  const double total = std::transform_reduce(depths.begin(), depths.end(), 0.0, std::plus(), weight_of);
  for (DepthReport& report : depths) {
    for (const auto seconds :
         {&DepthReport::wall_seconds, &DepthReport::serial_seconds, &DepthReport::kernel_seconds,
          &DepthReport::codec_seconds, &DepthReport::io_seconds}) {
      report.*seconds = costs.*seconds * weight_of(report) / total;
    }
    report.pass_length = 0;
  }
  depths.back().decoded_bytes = costs.decoded_bytes;
  depths.back().pass_length = depths.size();
}

}  // namespace

BlockSearch::BlockSearch(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings)
    : state_(puzzle, layout_for(puzzle, options, settings), settings.purpose),
      store_(open_store(options, settings)),
      store_budget_(*setup_, state_.disk_limit_bytes),
      context_{.setup = *setup_, .store = *store_},
      meter_(context_, state_) {
  if (state_.complete) {
    return;
  }
  store_->set_limits(store_budget_.limits(store_->folders()));
  const std::vector<SliceCount>& counts = state_.slice_counts.entries;
  if (!counts.empty() && index_of(counts.back().slice) >= setup_->layout.slices()) {
    throw DamageError(
        "the checkpoint counts a slice that its layout has not: start again in an empty folder");
  }
  state_.usage.threads = setup_->budget.threads * options.cluster.size();
  state_.usage.kernel = to_string(setup_->kernel);
  state_.usage.layout = to_string(state_.layout);
  meter_.refit_estimate(coding_policy());
  if (store_->state().empty()) {
    commit();  // From here on the folder is this puzzle's, and has a status to show.
  }
}

Census BlockSearch::run(const std::function<void()>& after_pass) {
  const SearchOptions& options = setup_->options;
  const auto is_deep_enough = [&] { return options.max_depth && state_.next_depth() > *options.max_depth; };
  while (!state_.last_layer_is_empty() && !is_deep_enough() && step()) {
    if (after_pass) {
      after_pass();
    }
  }
  settle();
  if (state_.last_layer_is_empty()) {
    if (!state_.complete) {
      state_.antipodes = list_antipodes(context_, state_);
    }
    close();
  }
  store_->commit();

  Census census = census_of(state_, options.max_depth);
  if (census.antipodes.size() > options.antipode_limit) {
    census.antipodes.resize(options.antipode_limit, state_.puzzle.goal());
  }
  return census;
}

std::optional<std::uint64_t> BlockSearch::step() {
  keep_balls_near_the_end();
  const CodingPolicy policy = coding_policy();
  const PassPlan plan = plan_pass(context_, state_, policy, meter_.forecast());
  state_.pass_length = plan.pass.length();
  meter_.expect(plan.pass, policy);
  const std::optional<MixReport> mix = make_ball(plan);
  if (!mix) {
    commit();
    return std::nullopt;
  }
  std::vector<DepthReport> reports;
  for (std::size_t depth = plan.pass.first;
       depth <= plan.pass.last && (reports.empty() || reports.back().states > 0); ++depth) {
    reports.push_back(count_ball(depth, depth == plan.pass.last
                                            ? context_.own_ball(depth)
                                            : counted_ball(*store_, setup_->layout, depth)));
  }
  const std::vector<Measurement> details = meter_.pool_costs(*mix, reports.back().packed_bytes);
  apportion_costs(std::exchange(state_.unfinished, {}), reports);
  state_.depths.insert(state_.depths.end(), reports.begin(), reports.end());
  state_.seed.reset();
  state_.pass_length = 1;
  state_.fraction_done = 0;
  state_.revision = 0;
  settled_ = context_.communicator.size() == 1;
  meter_.refit_estimate(policy);
  save();
  if (plan.pass.length() > 1) {
    erase_balls_before(plan.pass.last);
  }
  for (const DepthReport& report : reports) {
    meter_.report(report, transformed(details, [&](const Measurement& detail) {
                    return Measurement{detail.name, report.pass_length > 0 ? detail.value : 0};
                  }));
  }
  return reports.back().states;
}

CodingPolicy BlockSearch::coding_policy() const {
  return store_budget_.policy(state_.compression, store_->usage(), context_.load);
}

std::optional<MixReport> BlockSearch::make_ball(const PassPlan& plan) {
  const auto after_task = [this](double fraction) {
    meter_.set_fraction_done(std::lerp(state_.fraction_done, 1.0, fraction));
    if (since_save_.seconds() >= seconds_between_saves_) {
      save();
    }
  };
  const auto on_settled = [this] {
    settled_ = true;
    save();
  };
  try {
    return run_pass(context_, state_, plan, {after_task, settled_ ? std::function<void()>() : on_settled});
  } catch (const OutOfSpaceError&) {
    try {
      commit();
    } catch (const OutOfSpaceError&) {  // NOLINT(bugprone-empty-catch): the commit before still stands
    }
    throw;
  } catch (const OutOfMemoryError&) {
    commit();
    throw;
  }
}

/// Takes the counts of the next ball, of which this rank has these records, and reports its states and sizes.
DepthReport BlockSearch::count_ball(std::size_t depth, Ball ball) {
  const Stopwatch watch;
  const Layout& layout = setup_->layout;
  if (context_.communicator.size() > 1) {
    ball = Ball(context_.communicator.gather(std::vector(ball.records().begin(), ball.records().end())));
  }
  std::vector<SliceCount> entries;
  for (const SliceCount& earlier : state_.slice_counts.entries) {
    if (!setup_->schedule.is_output(earlier.slice, depth)) {
      entries.push_back(earlier);
    } else if (ball[earlier.slice].count < earlier.states) {
      throw CheckError(fmt::format("slice {} lost states at depth {}", index_of(earlier.slice), depth));
    }
  }
  const auto of_other_colour = std::ssize(entries);
  std::vector<std::uint64_t> by_blank(layout.puzzle().cells());
  DepthReport report{.depth = depth, .tasks = ball.records().size()};
  for (const RecordInfo& record : ball.records()) {
    const SliceId slice = slice_of(record);
    const std::uint64_t gain = record.count - state_.slice_counts[slice];
    for (const SliceImage image : layout.images(slice)) {
      by_blank[layout.blank_cell(image.slice)] += gain;
      report.states += gain;
    }
    entries.push_back({slice, record.count});
    report.ball_bytes += record.stored_bytes;
    report.packed_bytes += record.decoded_bytes;
  }
  std::ranges::inplace_merge(entries, entries.begin() + of_other_colour, {}, &SliceCount::slice);
  state_.slice_counts.entries = std::move(entries);
  state_.by_blank.push_back(std::move(by_blank));
  state_.unfinished.serial_seconds += watch.seconds();
  return report;
}

void BlockSearch::keep_balls_near_the_end() {
  if (!setup_->component_size || state_.next_depth() == 0) {
    return;
  }
  const std::size_t latest = state_.next_depth() - 1;
  if (!state_.keeps_latest_ball() && end_is_near(state_.puzzle, state_.states(), *setup_->component_size)) {
    state_.kept_from = latest;
    ++state_.revision;
    save();
  }
  if (state_.kept_from) {
    settle();
    erase_balls_before(latest - std::min(latest, setup_->schedule.period()));
  }
}

void BlockSearch::keep_balls_from(std::size_t depth) {
  state_.kept_from = depth;
  ++state_.revision;
  save();
  if (state_.next_depth() > 0) {
    erase_balls_before(std::min(depth, state_.next_depth() - 1));
  }
}

void BlockSearch::erase_balls_before(std::size_t depth) {
  for (const RecordInfo& record : store_->list()) {
    if (depth_of(record) < depth) {
      store_->erase(record.id);
    }
  }
}

void BlockSearch::add_seed(const Position& position, std::string owner_state) {
  const bool next_is_odd = state_.next_depth() % 2 == 1;
  const bool fits = setup_->schedule.period() == 1 || setup_->layout.is_odd(position.blank()) == next_is_odd;
  state_.seed = fits ? position : after(position, state_.puzzle.moves(position.blank()).front());
  // Only the totals of the finished depths stay, so that saving does not grow dearer with each.
  state_.forgotten_states = state_.states();
  state_.forgotten_depths = state_.next_depth();
  state_.by_blank.clear();
  state_.depths.clear();
  set_owner_state(std::move(owner_state));
}

void BlockSearch::set_owner_state(std::string owner_state) {
  state_.owner_state = std::move(owner_state);
  ++state_.revision;
  save();
  settle();
}

void BlockSearch::close() {
  settle();
  if (!std::exchange(state_.complete, true)) {
    state_.slice_counts = {};
    state_.seconds_left.reset();
    save();
  }
  erase_balls_before(state_.next_depth() + max_pass_length);
  store_->commit();
}

/// For all that cannot wait for the next step to do it.
void BlockSearch::settle() {
  if (!settled_) {
    context_.settle();
    settled_ = true;
    save();
  }
}

void BlockSearch::save() {
  meter_.book();
  since_save_.lap();
  if (setup_->resources.medium == Medium::disk && settled_) {
    store_->set_state(to_text(state_));
    state_.unfinished.serial_seconds += since_save_.seconds();
    // With millions of slices, a save takes long enough to matter.
    constexpr double pause_per_save = 100;
    seconds_between_saves_ = std::max(least_seconds_between_saves, pause_per_save * since_save_.seconds());
  }
}

void BlockSearch::commit() {
  save();
  store_->commit();
}

Census run_block_search(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings) {
  try {
    return BlockSearch(puzzle, options, settings).run();
  } catch (const StoppedWhileOpening& stopped) {
    return stopped.census;
  }
}

}  // namespace tilecensus
