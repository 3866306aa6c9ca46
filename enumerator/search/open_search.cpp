// How a BlockSearch finds its store and its state.
#include <fmt/format.h>

#include <utility>

#include "enumerator/cluster/cluster_start.hpp"
#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/search/block_search.hpp"
#include "storage/system/disks.hpp"

namespace tilecensus {
namespace {

/// Throws InputError unless all ranks describe their jobs alike.
void require_one_job(const SearchState& state, const SearchOptions& options) {
  const std::string depth = options.max_depth ? fmt::format(" to depth {}", *options.max_depth) : "";
  const std::vector<std::string> jobs = options.cluster.communicator().gather_texts(fmt::format(
      "a {} of ({}){} {}, with layout ({}) and {} antipodes", state.purpose, to_string(state.puzzle), depth,
      options.work_dirs.empty() ? "in memory" : "on disk", to_string(state.layout), options.antipode_limit));
  for (std::size_t rank = 1; rank < jobs.size(); ++rank) {
    if (jobs[rank] != jobs.front()) {
      throw InputError(
          fmt::format("rank 0 was asked for {}, but rank {} for {}", jobs.front(), rank, jobs[rank]));
    }
  }
}

DiskStoreOptions disk_options(const SearchSetup& setup, std::vector<std::filesystem::path> folders) {
  DiskStoreOptions disk = setup.settings.disk;
  disk.folders = std::move(folders);
  disk.cancelled = [stop = setup.options.stop] { return stop.stop_requested(); };
  return disk;
}

/// Takes on the state that the folders hold. Null if a stop was requested meanwhile.
std::unique_ptr<RecordStore> open_own_store(const SearchSetup& setup, SearchState& state) {
  if (setup.resources.medium == Medium::memory) {
    return make_memory_store(setup.resources.store_bytes);
  }
  DiskStoreOptions disk = disk_options(setup, setup.folders);
  disk.accept = [&](const std::string& text) {
    SearchState found = state_from_text(text);
    require_same_search(found, state, setup.folders.front());
    state = std::move(found);
  };
  return open_disk_store(disk);
}

std::size_t begun_pass_length(const RecordStore& store, const SearchState& state) {
  const std::size_t first = state.next_depth();
  return Pass{first, deepest_stored(store, first).value_or(first)}.length();
}

/// Ranks share no pass of several depths, so the one that holds such a pass first ends it alone. The store is
/// null afterwards if a stop was requested meanwhile.
void finish_long_pass(const SearchSetup& setup, SearchState& state, std::unique_ptr<RecordStore>& store) {
  // What ranks leave of a later depth is no such pass: they begin it before the one before is settled.
  const auto has_long_pass = [&] {
    return store && state.ranks == 1 && begun_pass_length(*store, state) > 1;
  };
  if (!has_long_pass()) {
    return;
  }
  SearchOptions alone = setup.options;
  alone.cluster = {};
  alone.threads = setup.resources.threads;
  alone.memory_bytes = setup.resources.memory_bytes + setup.resources.message_bytes;
  alone.max_depth = deepest_stored(*store, state.next_depth());
  store.reset();
  run_block_search(state.puzzle, alone, setup.settings);
  store = open_own_store(setup, state);
  if (has_long_pass()) {
    store.reset();
  }
}

/// A process that works alone may still take over from several, even in a folder that lacks rank 0's part.
/// False if any rank was stopped.
bool join_any_other_ranks(const SearchSetup& setup, SearchState& state, RecordStore* store) {
  const SearchOptions& options = setup.options;
  const bool is_new_on_disk = store != nullptr && store->state().empty() && !options.work_dirs.empty();
  if (options.cluster.size() == 1 && state.ranks == 1 &&
      (!is_new_on_disk ||
       visible_ranks(options.work_dirs.front(), *setup.settings.disk.file_system).empty())) {
    return store != nullptr;
  }
  Communicator& communicator = options.cluster.communicator();
  // The other half is for one message that goes out and one that comes in.
  communicator.limit_backlog(setup.resources.message_bytes / 2);
  return start_together(communicator, state, store, disk_options(setup, options.work_dirs), options.stop);
}

}  // namespace

std::unique_ptr<RecordStore> BlockSearch::open_store(SearchOptions options, const SearchSettings& settings) {
  state_.seed = state_.puzzle.goal();
  if (options.cluster.size() > 1) {
    require_one_job(state_, options);
    options.stop = options.cluster.communicator().share_stop(options.stop);
  }
  setup_ = std::make_unique<SearchSetup>(state_.puzzle, state_.layout, options, settings);
  std::unique_ptr<RecordStore> store = open_own_store(*setup_, state_);
  if (options.cluster.size() > 1) {
    finish_long_pass(*setup_, state_, store);
  }

  // Each rank keeps its own limit, which holds already while the ranks send each other records.
  const bool is_resumed = store && !store->state().empty();
  const std::optional<std::uint64_t> own_limit = disk_limit_for(state_, options);
  if (store) {
    store->set_limits(StoreBudget(*setup_, own_limit).limits(store->folders()));
  }
  if (!join_any_other_ranks(*setup_, state_, store.get())) {
    Census so_far = census_of(state_, std::nullopt);
    so_far.outcome = Outcome::stopped;
    throw StoppedWhileOpening(std::move(so_far));
  }
  const auto remembered = std::pair(state_.disk_limit_bytes, state_.out_dir);
  apply_options(options, state_);
  state_.disk_limit_bytes = is_resumed ? own_limit : state_.disk_limit_bytes;
  if (!store->state().empty() && remembered != std::pair(state_.disk_limit_bytes, state_.out_dir)) {
    store->set_state(to_text(state_));
    store->make_durable();
  }

  const auto warn = options.on_warning ? options.on_warning : [](const std::string& /*text*/) {};
  const bool has_own_layout = state_.layout != setup_->layout.spec();
  SearchSettings resumed = settings;
  resumed.begun_pass_length = begun_pass_length(*store, state_);
  if (has_own_layout || resumed.begun_pass_length > setup_->budget.longest_pass) {
    setup_ = std::make_unique<SearchSetup>(state_.puzzle, state_.layout, options, resumed);
  }
  if (has_own_layout && (options.layout_variant != 0 || !options.symmetry)) {
    warn(fmt::format("the run in '{}' keeps its own layout and symmetry: others need a new folder",
                     options.work_dirs.front().string()));
  }
  if (options.pass_length > setup_->pass_length) {
    warn("this search must store every depth, so the pass length does nothing");
  }
  for (const std::filesystem::path& folder : options.work_dirs) {
    if (!state_.complete && is_kept_in_memory(folder)) {
      warn(fmt::format("'{}' is kept in memory (tmpfs), so a reboot loses the run", folder.string()));
    }
  }
  return store;
}

}  // namespace tilecensus
