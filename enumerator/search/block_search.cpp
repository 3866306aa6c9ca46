#include "enumerator/search/block_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "enumerator/search/antipodes.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// Takes a new ball's counts, and returns the states that it has gained, by the blank's cell.
std::vector<std::uint64_t> recount(SliceCounts& counts, const Ball& ball, std::size_t depth,
                                   const SearchSetup& setup) {
  const Layout& layout = setup.layout;
  std::vector<SliceCount> entries;
  for (const SliceCount& earlier : counts.entries) {
    if (!setup.schedule.is_output(earlier.slice, depth)) {
      entries.push_back(earlier);
    } else if (ball[earlier.slice].count < earlier.states) {
      throw CheckError(fmt::format("slice {} lost states at depth {}", index_of(earlier.slice), depth));
    }
  }
  const auto of_other_colour = std::ssize(entries);
  std::vector<std::uint64_t> by_blank(layout.puzzle().cells());
  for (const RecordInfo& record : ball.records()) {
    const SliceId slice = slice_of(record);
    const SliceId image = layout.mirrored(slice);
    const std::uint64_t gain = record.count - counts[slice];
    by_blank[layout.blank_cell(slice)] += gain;
    by_blank[layout.blank_cell(image)] += image == slice ? 0 : gain;
    entries.push_back({slice, record.count});
  }
  std::ranges::inplace_merge(entries, entries.begin() + of_other_colour, {}, &SliceCount::slice);
  counts.entries = std::move(entries);
  return by_blank;
}

}  // namespace

BlockSearch::BlockSearch(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings)
    : state_(puzzle, layout_for(puzzle, options, settings)),
      store_(open_store(options, settings)),
      store_budget_(*setup_, state_.disk_limit_bytes),
      routes_(setup_->layout),
      part_(setup_->options.cluster.communicator(), setup_->layout, setup_->schedule, *store_),
      workers_(*setup_, *store_),
      context_{*setup_, routes_, *store_, workers_, part_},
      meter_(*setup_, *store_, part_, state_) {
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

Census BlockSearch::run(const std::function<void()>& after_depth) {
  const SearchOptions& options = setup_->options;
  const auto is_deep_enough = [&] { return options.max_depth && state_.next_depth() > *options.max_depth; };
  while (!state_.last_layer_is_empty() && !is_deep_enough() && step()) {
    if (after_depth) {
      after_depth();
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
  if (!make_ball(policy)) {
    commit();
    return std::nullopt;
  }
  count_ball();
  meter_.refit_estimate(policy);
  save();
  meter_.report_finished_depth();
  return state_.depths.back().states;
}

CodingPolicy BlockSearch::coding_policy() const {
  return store_budget_.policy(state_.compression, store_->usage(), part_.load());
}

bool BlockSearch::make_ball(const CodingPolicy& policy) {
  const auto after_task = [this, done_before = state_.fraction_done](double fraction) {
    meter_.set_fraction_done(std::lerp(done_before, 1.0, fraction));
    if (since_save_.seconds() >= seconds_between_saves_) {
      save();
    }
  };
  const StepOrder order{.depth = state_.next_depth(),
                        .mix = plan_mix(*setup_, part_, state_, policy),
                        .seed = state_.seed,
                        .keep_inputs = state_.kept_from && *state_.kept_from < state_.next_depth(),
                        .earlier_counts = state_.slice_counts,
                        .on_task = after_task,
                        .on_settled = settled_ ? std::function<void()>() : [&] { mark_settled(); }};
  try {
    return run_layer_step(context_, order, state_.unfinished, mix_report_);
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

void BlockSearch::count_ball() {
  const Stopwatch watch;
  const std::size_t depth = state_.next_depth();
  const Ball ball = part_.whole_ball(depth);
  std::vector<std::uint64_t> by_blank = recount(state_.slice_counts, ball, depth, *setup_);
  for (const RecordInfo& record : ball.records()) {
    state_.unfinished.ball_bytes += record.stored_bytes;
    state_.unfinished.packed_bytes += record.decoded_bytes;
  }
  state_.unfinished.depth = depth;
  state_.unfinished.states = std::reduce(by_blank.begin(), by_blank.end());
  state_.unfinished.serial_seconds += watch.seconds();
  meter_.pool_costs(std::exchange(mix_report_, {}));

  state_.depths.push_back(std::exchange(state_.unfinished, {}));
  state_.by_blank.push_back(std::move(by_blank));
  state_.seed.reset();
  state_.fraction_done = 0;
  state_.revision = 0;
  settled_ = part_.communicator().size() == 1;
}

void BlockSearch::keep_balls_near_the_end() {
  if (!setup_->component_size || state_.next_depth() == 0) {
    return;
  }
  const std::size_t latest = state_.next_depth() - 1;
  const bool keeps_latest = state_.kept_from && *state_.kept_from <= latest;
  if (!keeps_latest && end_is_near(state_.puzzle, state_.states(), *setup_->component_size)) {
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
    if (record.id.set < depth) {
      store_->erase(record.id);
    }
  }
}

void BlockSearch::add_seed(const Position& position, std::string owner_state) {
  const bool next_is_odd = state_.next_depth() % 2 == 1;
  const bool fits = setup_->schedule.period() == 1 || setup_->layout.is_odd(position.blank()) == next_is_odd;
  state_.seed = fits ? position : after(position, state_.puzzle.moves(position.blank()).front());
  state_.forget_depths();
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
  erase_balls_before(state_.next_depth());
  store_->commit();
}

/// For all that cannot wait for the next step to do it.
void BlockSearch::settle() {
  if (!settled_) {
    part_.settle();
    mark_settled();
  }
}

void BlockSearch::mark_settled() {
  settled_ = true;
  save();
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
