#include "enumerator/search/open_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "enumerator/cluster/cluster_start.hpp"
#include "enumerator/cluster/rank_folders.hpp"
#include "storage/records/memory_store.hpp"
#include "storage/system/disks.hpp"

namespace tilecensus {
namespace {

std::string describe_job(const SearchState& state, const SearchOptions& options) {
  const std::string depth = options.max_depth ? fmt::format(" to depth {}", *options.max_depth) : "";
  return fmt::format("a {} of ({}){} {}, with layout ({}) and {} antipodes", state.purpose,
                     to_string(state.puzzle), depth, options.work_dirs.empty() ? "in memory" : "on disk",
                     to_string(state.layout), options.antipode_limit);
}

DiskStoreOptions disk_options(const SearchSetup& setup, std::vector<std::filesystem::path> folders) {
  DiskStoreOptions disk = setup.settings.disk;
  disk.folders = std::move(folders);
  disk.limit_bytes = setup.options.disk_limit_bytes;
  disk.cancelled = [stop = setup.options.stop] { return stop.stop_requested(); };
  return disk;
}

/// Takes on the state that the folders hold.
void open_store(OpenSearch& search) {
  const SearchSetup& setup = *search.setup;
  if (setup.resources.medium == Medium::memory) {
    search.store = make_memory_store(setup.resources.store_bytes);
    return;
  }
  DiskStoreOptions disk = disk_options(setup, setup.folders);
  disk.accept = [&](const std::string& text) {
    SearchState found = state_from_text(text);
    require_same_search(found, search.state, setup.folders.front());
    search.state = std::move(found);
  };
  search.store = open_disk_store(disk);
}

std::vector<std::size_t> ranks_with_folders_here(const SearchSetup& setup) {
  if (setup.resources.medium == Medium::memory) {
    return {};
  }
  return visible_ranks(setup.options.work_dirs.front(), *setup.settings.disk.file_system);
}

/// A process that works alone may still take over from several, even in a folder that lacks rank 0's part.
bool involves_other_ranks(const OpenSearch& search) {
  const bool is_new = search.store && search.store->state().empty();
  return search.setup->options.cluster.size() > 1 || search.state.ranks > 1 ||
         (is_new && !ranks_with_folders_here(*search.setup).empty());
}

void join_other_ranks(OpenSearch& search) {
  const SearchSetup& setup = *search.setup;
  Communicator& communicator = setup.options.cluster.communicator();
  // The other half is for one message that goes out and one that comes in.
  communicator.limit_backlog(setup.resources.message_bytes / 2);
  if (!start_together(communicator, search.state, search.store.get(),
                      disk_options(setup, setup.options.work_dirs), setup.options.stop)) {
    search.store.reset();
  }
  const auto is_present = [&](std::size_t rank) { return rank < communicator.size(); };
  search.ranks_on_disk =
      std::max<std::size_t>(1, std::ranges::count_if(ranks_with_folders_here(setup), is_present));
}

void warn(const SearchOptions& options, const std::string& text) {
  if (options.on_warning) {
    options.on_warning(text);
  }
}

}  // namespace

Census OpenSearch::stopped_census() const {
  Census census = census_of(state, std::nullopt);
  census.outcome = Outcome::stopped;
  return census;
}

OpenSearch open_search(const Puzzle& puzzle, SearchOptions options, const SearchSettings& settings) {
  SearchState fresh(puzzle, layout_for(puzzle, options, settings));
  fresh.purpose = settings.purpose;
  fresh.seed = puzzle.goal();
  if (options.cluster.size() > 1) {
    require_one_job(options.cluster.communicator(), describe_job(fresh, options));
    options.stop = options.cluster.communicator().share_stop(options.stop);
  }
  OpenSearch search{std::make_unique<SearchSetup>(puzzle, fresh.layout, options, settings), fresh};
  open_store(search);
  if (involves_other_ranks(search)) {
    join_other_ranks(search);
  }

  if (search.state.layout != fresh.layout) {
    search.setup = std::make_unique<SearchSetup>(puzzle, search.state.layout, options, settings);
    if (options.layout_variant != 0 || !options.symmetry) {
      warn(options, fmt::format("the run in '{}' keeps its own layout and symmetry: others need a new folder",
                                options.work_dirs.front().string()));
    }
  }
  for (const std::filesystem::path& folder : options.work_dirs) {
    if (!search.state.complete && is_kept_in_memory(folder)) {
      warn(options,
           fmt::format("'{}' is kept in memory (tmpfs), so a reboot loses the run", folder.string()));
    }
  }
  return search;
}

}  // namespace tilecensus
