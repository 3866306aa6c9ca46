#include "enumerator/search/block_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/forecast.hpp"
#include "enumerator/search/mix_planner.hpp"
#include "enumerator/search/muster.hpp"
#include "enumerator/search/rank_folders.hpp"
#include "enumerator/search/runs.hpp"
#include "storage/machine.hpp"
#include "storage/memory_store.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr double seconds_between_reports = 0.2;
constexpr double seconds_between_saves = 5;
/// A store in memory cannot wait for room, and the balls of small puzzles are uneven.
constexpr double live_share_of_memory = 0.85;

SearchState new_state(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings) {
  SearchState state(puzzle, layout_for(puzzle, options, settings));
  state.purpose = settings.purpose;
  state.seed = puzzle.goal();
  return state;
}

/// Refuses options that cannot work, before any folder is made.
void check_options(const SearchState& state, const SearchOptions& options) {
  resolve_kernel(options.kernel);
  const Layout layout(state.puzzle, state.layout);
  divide_budget(layout, Schedule(layout), options);
}

/// Whether so few states are left that the search may end within a period. It errs early, which costs disk
/// space only while the balls are far past their largest.
bool end_is_near(const Puzzle& puzzle, std::uint64_t states_left, std::uint64_t component_size) {
  constexpr std::uint64_t few_states = 1 << 12;
  // A dense graph's histogram can end abruptly; small ones can afford to keep balls from the middle on.
  const bool may_end_abruptly = !puzzle.shape() && puzzle.cells() <= 12;
  return states_left <= std::max(few_states, component_size / (may_end_abruptly ? 2 : 64));
}

DiskStoreOptions disk_options(const SearchOptions& options, const SearchSettings& settings) {
  DiskStoreOptions disk = settings.disk;
  disk.folders = options.work_dirs;
  disk.limit_bytes = options.disk_limit_bytes;
  disk.reserved_names = {"result.json", "run.log"};
  disk.cancelled = [stop = options.stop] { return stop.stop_requested(); };
  return disk;
}

/// Replaces `state` with the one that it finds. Null if it was stopped.
std::unique_ptr<RecordStore> open_store(SearchState& state, const SearchOptions& options,
                                        const SearchSettings& settings) {
  if (options.work_dirs.empty()) {
    return make_memory_store(memory_store_bytes(options));
  }
  DiskStoreOptions disk = disk_options(options, settings);
  disk.accept = [&](const std::string& text) {
    SearchState found = state_from_text(text);
    require_same_search(found, state, options.work_dirs.front());
    state = std::move(found);
  };
  return open_disk_store(disk);
}

}  // namespace

LayoutSpec layout_for(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings) {
  if (settings.layout) {
    return *settings.layout;
  }
  return choose_layout(puzzle, {.mirror = options.symmetry, .variant = options.layout_variant});
}

std::unique_ptr<BlockSearch> BlockSearch::open(const Puzzle& puzzle, const SearchOptions& options,
                                               const SearchSettings& settings) {
  Peers& peers = *settings.peers;
  SearchState state = new_state(puzzle, options, settings);
  SearchOptions own = options_for_rank(peers, state, options);
  check_options(state, own);
  std::unique_ptr<RecordStore> store = open_store(state, own, settings);
  const auto visible = [&] {
    return options.work_dirs.empty() ? std::vector<std::size_t>()
                                     : visible_ranks(options.work_dirs.front(), *settings.disk.file_system);
  };
  // A folder that holds only other ranks' parts is no place for a new run.
  const bool is_shared =
      peers.size() > 1 || state.ranks > 1 || (store && store->state().empty() && !visible().empty());
  if (is_shared ? !muster(peers, state, store.get(), disk_options(options, settings), own.stop) : !store) {
    return nullptr;
  }
  SearchSettings own_settings = settings;
  if (peers.size() > 1) {
    const auto is_present = [&](std::size_t rank) { return rank < peers.size(); };
    own_settings.ranks_on_disk = std::max<std::size_t>(1, std::ranges::count_if(visible(), is_present));
  }
  return std::make_unique<BlockSearch>(std::move(state), std::move(own), std::move(store),
                                       std::move(own_settings));
}

BlockSearch::BlockSearch(SearchState state, SearchOptions options, std::unique_ptr<RecordStore> store,
                         SearchSettings settings)
    : state_(std::move(state)),
      options_(std::move(options)),
      settings_(std::move(settings)),
      store_(std::move(store)),
      workshop_(state_.puzzle, state_.layout, options_, *store_, settings_.peers),
      cpu_at_account_(process_cpu_seconds()) {
  if (state_.complete) {
    return;
  }
  if (options_.compression != Compression::automatic) {
    state_.compression = options_.compression;
  }
  state_.slice_counts.resize(workshop_.layout().slices());
  state_.usage.threads = workshop_.budget().threads * settings_.peers->size();
  state_.usage.kernel = kernel_name(options_.kernel);
  state_.usage.layout = to_string(state_.layout);
  if (store_->state().empty()) {
    // From here on the folder is this puzzle's, and has a status to show.
    save();
    store_->commit();
  }
}

Census BlockSearch::run(const std::function<void()>& after_depth) {
  component_size_ = space_.emplace(workshop_.layout(), workshop_.schedule()).states;
  refit_outlook();
  const auto layer_is_empty = [&] { return !state_.depths.empty() && state_.depths.back().states == 0; };
  const auto is_deep_enough = [&] { return options_.max_depth && next_depth() > *options_.max_depth; };
  while (!layer_is_empty() && !is_deep_enough() && step()) {
    if (after_depth) {
      after_depth();
    }
  }
  settle();
  if (layer_is_empty()) {
    if (!state_.complete) {
      list_antipodes();
    }
    close();
  }
  store_->commit();
  Census census = census_of(state_, options_.max_depth);
  if (census.antipodes.size() > options_.antipode_limit) {
    census.antipodes.resize(options_.antipode_limit, state_.puzzle.goal());
  }
  return census;
}

std::optional<std::uint64_t> BlockSearch::step() {
  retain_for_antipodes();
  if (!make_ball()) {
    save();
    store_->commit();
    return std::nullopt;
  }
  count_ball();
  refit_outlook();
  save();
  report(state_.depths.back());
  return state_.depths.back().states;
}

bool BlockSearch::make_ball() {
  const double share_before = state_.share_done;
  const StepOrder order{
      .depth = next_depth(),
      .mix = next_mix(),
      .seed = state_.seed,
      .keep_inputs = state_.kept_from && *state_.kept_from < next_depth(),
      .earlier_counts = state_.slice_counts,
      .stop = options_.stop,
      .on_task = [&](double share) { note_progress(share_before + share * (1 - share_before)); },
      .on_settled = settled_ ? std::function<void()>() : [&] { note_settled(); }};
  try {
    return run_layer_step(workshop_, order, state_.unfinished, mix_report_);
  } catch (const OutOfSpaceError&) {
    try {
      save();
      store_->commit();
    } catch (const OutOfSpaceError&) {  // NOLINT(bugprone-empty-catch): the commit before still stands
    }
    throw;
  } catch (const OutOfMemoryError&) {
    save();
    store_->commit();
    throw;
  }
}

void BlockSearch::count_ball() {
  const Stopwatch watch;
  const Layout& layout = workshop_.layout();
  const Ball ball = workshop_.team().whole_ball(next_depth());
  std::vector<std::uint64_t> by_blank(state_.puzzle.cells());
  for (const SliceId slice : workshop_.schedule().outputs(next_depth())) {
    const RecordInfo& record = ball[index_of(slice)];
    const std::uint64_t earlier = std::exchange(state_.slice_counts[index_of(slice)], record.count);
    if (record.count < earlier) {
      throw CheckError(fmt::format("slice {} lost states at depth {}", index_of(slice), next_depth()));
    }
    state_.unfinished.ball_bytes += record.stored_bytes;
    state_.unfinished.packed_bytes += record.decoded_bytes;
    if (record.count > earlier) {
      const SliceId image = layout.mirrored(slice);
      by_blank[layout.blank_cell(slice)] += record.count - earlier;
      by_blank[layout.blank_cell(image)] += image == slice ? 0 : record.count - earlier;
    }
  }
  state_.unfinished.depth = next_depth();
  state_.unfinished.states = std::reduce(by_blank.begin(), by_blank.end());
  state_.unfinished.serial_seconds += watch.seconds();
  account();
  const TeamReport team_report = workshop_.team().pool_costs(state_.unfinished, state_.usage);
  if (settings_.on_team_report) {
    settings_.on_team_report(team_report);
  }
  count_codings();
  state_.depths.push_back(std::exchange(state_.unfinished, {}));
  state_.by_blank.push_back(std::move(by_blank));
  state_.seed.reset();
  state_.share_done = 0;
  state_.revision = 0;
  settled_ = settings_.peers->size() == 1;
}

/// For all that cannot wait for the next step to do it.
void BlockSearch::settle() {
  if (!settled_) {
    workshop_.team().settle();
    note_settled();
  }
}

void BlockSearch::note_settled() {
  settled_ = true;
  save();
}

/// The antipodes are the last ball less the one a period before, and the last is known only a step later.
void BlockSearch::retain_for_antipodes() {
  if (!component_size_ || next_depth() == 0) {
    return;
  }
  const std::size_t latest = next_depth() - 1;
  const std::uint64_t states_left = *component_size_ - progress_of(state_).states;
  if (!state_.kept_from && end_is_near(state_.puzzle, states_left, *component_size_)) {
    state_.kept_from = latest;
    ++state_.revision;
    save();
  }
  if (state_.kept_from) {
    settle();
    erase_balls_before(latest - std::min(latest, workshop_.schedule().period()));
  }
}

void BlockSearch::list_antipodes() {
  const std::size_t radius = next_depth() - 2;
  const std::size_t period = workshop_.schedule().period();
  const Layout& layout = workshop_.layout();
  if (!state_.kept_from || *state_.kept_from > radius - std::min(radius, period)) {
    return;
  }
  const Ball earlier = radius < period ? Ball(layout.slices()) : workshop_.team().own_ball(radius - period);
  // A later call may ask for more than this one, when the balls are gone.
  const std::size_t limit = std::max(options_.antipode_limit, SearchOptions().antipode_limit);
  state_.antipodes = first_gained(workshop_, earlier, workshop_.team().own_ball(radius), limit);
}

void BlockSearch::erase_balls_before(std::size_t depth) {
  for (const RecordInfo& record : store_->list()) {
    if (record.id.set < depth) {
      store_->erase(record.id);
    }
  }
}

void BlockSearch::close() {
  settle();
  if (!std::exchange(state_.complete, true)) {
    state_.slice_counts.clear();
    state_.seconds_left.reset();
    save();
  }
  erase_balls_before(next_depth());
  store_->commit();
}

void BlockSearch::add_seed(const Position& position, std::string notes) {
  const bool next_is_odd = next_depth() % 2 == 1;
  const bool fits =
      workshop_.schedule().period() == 1 || workshop_.layout().is_odd(position.blank()) == next_is_odd;
  state_.seed = fits ? position : after(position, state_.puzzle.moves(position.blank()).front());
  set_notes(std::move(notes));
}

void BlockSearch::set_notes(std::string notes) {
  state_.notes = std::move(notes);
  ++state_.revision;
  save();
  settle();
}

MixPlan BlockSearch::next_mix() {
  const bool in_memory = options_.work_dirs.empty();
  MixPlan plan =
      plan_mix(state_, workshop_, codings_for(state_.compression, in_memory, workshop_.budget().can_vote),
               live_room_bytes());
  plan.least_voted_bytes = settings_.least_voted_bytes;
  plan.ratios = ratios_;
  return plan;
}

void BlockSearch::count_codings() {
  MixReport all;
  for (const auto& part : settings_.peers->gather<MixReport>({std::exchange(mix_report_, {})})) {
    all += part.at(0);
  }
  // The headers of tiny slices say nothing of large ones.
  constexpr double least_telling_bytes = 1e9;
  const auto packed_bytes = static_cast<double>(state_.unfinished.packed_bytes);
  ratios_ = refit_ratios(ratios_, all.bytes, std::max(packed_bytes, least_telling_bytes));
  if (settings_.on_mix_report) {
    settings_.on_mix_report(all);
  }
}

double BlockSearch::live_room_bytes() const {
  const auto room = static_cast<double>(room_bytes());
  return options_.work_dirs.empty() ? live_share_of_memory * room : live_bytes_within(room);
}

std::uint64_t BlockSearch::room_bytes() const {
  if (options_.work_dirs.empty()) {
    return memory_store_bytes(options_);
  }
  return sure_room_bytes(options_, *settings_.disk.file_system, store_->usage().bytes,
                         settings_.ranks_on_disk);
}

void BlockSearch::refit_outlook() {
  if (!space_ || state_.complete) {
    return;
  }
  outlook_ = outlook_of(*space_, state_.depths,
                        {.max_depth = options_.max_depth,
                         .compression = state_.compression,
                         .threads = state_.usage.threads,
                         .room_bytes = room_bytes(),
                         .share_held = workshop_.team().load().held});
  state_.seconds_left = outlook_->seconds_left(state_.share_done);
}

void BlockSearch::note_progress(double share_done) {
  state_.share_done = share_done;
  if (outlook_) {
    state_.seconds_left = outlook_->seconds_left(share_done);
  }
  if (since_report_.seconds() >= seconds_between_reports) {
    report(std::nullopt);
  }
  if (since_save_.seconds() >= seconds_between_saves) {
    save();
  }
}

void BlockSearch::report(std::optional<DepthReport> finished) {
  since_report_.lap();
  if (options_.on_progress) {
    Progress progress = progress_of(state_);
    progress.disk_bytes =
        options_.work_dirs.empty() ? 0 : store_->usage().bytes + workshop_.team().others_usage().bytes;
    progress.finished = finished;
    options_.on_progress(progress);
  }
}

/// Books the time and space used since the last call.
void BlockSearch::account() {
  const double wall_seconds = since_account_.lap();
  state_.unfinished.wall_seconds += wall_seconds;
  Usage& usage = state_.usage;
  usage.wall_seconds += wall_seconds;
  const double cpu_before = std::exchange(cpu_at_account_, process_cpu_seconds());
  usage.cpu_seconds += cpu_at_account_ - cpu_before;
  usage.peak_memory_bytes = std::max(usage.peak_memory_bytes, process_peak_memory_bytes());
  const std::uint64_t peak_bytes = store_->usage().peak_bytes + workshop_.team().others_usage().peak_bytes;
  usage.peak_disk_bytes = options_.work_dirs.empty() ? 0 : std::max(usage.peak_disk_bytes, peak_bytes);
}

void BlockSearch::save() {
  account();
  since_save_.lap();
  if (!options_.work_dirs.empty() && settled_) {
    store_->set_state(to_text(state_));
    state_.unfinished.serial_seconds += since_save_.seconds();
  }
}

}  // namespace tilecensus
