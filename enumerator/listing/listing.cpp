#include "tilecensus/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "enumerator/listing/layer_reader.hpp"
#include "enumerator/search/block_search.hpp"
#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

SearchOptions listing_options(SearchOptions options, std::size_t depth) {
  if (options.engine == Engine::plain) {
    throw InputError("only the block engine can list positions, not the plain engine");
  }
  if (options.cluster.size() > 1) {
    throw InputError("positions cannot be listed across ranks: start one process");
  }
  options.max_depth = depth;
  return options;
}

/// Only once the search has met an empty layer.
std::size_t radius_of(const SearchState& state) {
  return state.next_depth() - 2;
}

/// A layer is its ball less the one a period before.
std::size_t first_needed_ball(std::size_t depth, const Schedule& schedule) {
  return depth - std::min(depth, schedule.period());
}

/// Whether a stored search holds the balls of a layer, or has them still to make.
bool can_give_layer(const SearchState& state, std::size_t depth, const Schedule& schedule) {
  if (state.last_layer_is_empty() && depth > radius_of(state)) {
    return true;
  }
  const std::size_t depths_with_positions = state.next_depth() - (state.last_layer_is_empty() ? 1 : 0);
  const std::size_t first_whole_ball =
      std::min(state.next_depth(), state.kept_from.value_or(state.next_depth()));
  return depth + 1 >= depths_with_positions && first_needed_ball(depth, schedule) >= first_whole_ball;
}

/// Returns the size of the layer.
std::uint64_t search_to_layer(BlockSearch& search, std::size_t depth) {
  const SearchState& state = search.state();
  const SearchSetup& setup = search.context().setup;
  if (!can_give_layer(state, depth, setup.schedule)) {
    throw InputError(fmt::format("the search in '{}' has gone too far to list depth {}: use another folder",
                                 setup.folders.front().string(), depth));
  }
  if (!state.last_layer_is_empty()) {
    search.keep_balls_from(first_needed_ball(depth, setup.schedule));
  }
  while (state.next_depth() <= depth && !state.last_layer_is_empty()) {
    if (!search.step()) {
      throw StoppedError("the search was stopped");
    }
  }
  search.context().store.commit();
  return depth < state.next_depth() ? state.depths[depth].states : 0;
}

/// The checkpoint goes last, since it tells which files are the search's.
void remove_search_files(const std::vector<std::filesystem::path>& folders, FileSystem& file_system) {
  const std::unique_ptr<FolderLock> lock = file_system.try_lock(folders.front(), Access::write);
  if (!lock) {
    return;  // Another process has just taken the search over.
  }
  const RunId run = read_checkpoint_file(file_system, folders.front() / checkpoint_name).run;
  for (const std::filesystem::path& folder : folders) {
    for (const RunFileName& name : survey_folder(file_system, folder).run_files) {
      if (name.run == run) {
        file_system.remove(folder / name.text());
      }
    }
  }
  file_system.remove(folders.front() / checkpoint_name);
}

}  // namespace

struct Layer::Parts {
  Parts(const Puzzle& puzzle, std::size_t depth, const SearchOptions& options)
      : search(puzzle, listing_options(options, depth), {.purpose = std::string(listing_purpose)}),
        reader(search.context(), depth, search_to_layer(search, depth)) {}

  BlockSearch search;
  LayerReader reader;
};

Layer::Layer(const Puzzle& puzzle, std::size_t depth, const SearchOptions& options)
    : parts_(std::make_unique<Parts>(puzzle, depth, options)) {}

Layer::Layer(Layer&& other) noexcept = default;
Layer& Layer::operator=(Layer&& other) noexcept = default;
Layer::~Layer() = default;

std::uint64_t Layer::size() const {
  return parts_->reader.size();
}

std::optional<std::size_t> Layer::radius() const {
  const SearchState& state = parts_->search.state();
  return state.last_layer_is_empty() ? std::optional(radius_of(state)) : std::nullopt;
}

void Layer::list(const Visitor& visit, std::uint64_t limit) {
  parts_->reader.list(visit, limit);
}

void Layer::sample(const Visitor& visit, std::uint64_t count, std::uint64_t seed) {
  parts_->reader.sample(visit, count, seed);
}

void Layer::remove_work_folders() && {
  const SearchContext& context = parts_->search.context();
  const std::vector<std::filesystem::path> as_stored = context.store.folders();
  const std::vector<std::filesystem::path> as_named = context.setup.folders;
  parts_.reset();
  if (!as_stored.empty()) {
    remove_search_files(as_stored, *posix_file_system());
  }
  for (const std::filesystem::path& folder : as_named) {
    if (std::error_code ignored; !std::filesystem::is_symlink(folder, ignored)) {
      std::filesystem::remove(folder, ignored);
    }
  }
}

std::optional<DiskVerdict> expected_disk_shortage(const Puzzle& puzzle, std::size_t depth,
                                                  const SearchOptions& options) {
  return expected_disk_shortage(puzzle, listing_options(options, depth), std::nullopt, Purpose::listing);
}

}  // namespace tilecensus
