// Reads a layer as the difference of two stored balls.
//
// The positions are numbered by slice, block and bit. A stored slice stands for its images too, so each of
// its bits has one number for each of them, beginning with its own.
#include "tilecensus/listing.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <span>
#include <vector>

#include "enumerator/listing/block_positions.hpp"
#include "enumerator/listing/shuffle.hpp"
#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/block_search.hpp"
#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

SearchOptions listing_options(SearchOptions options, std::size_t depth) {
  if (options.engine == Engine::plain) {
    throw InputError("--engine plain cannot list positions");
  }
  if (options.cluster.size() > 1) {
    throw InputError("positions cannot be listed across ranks: start one process");
  }
  options.max_depth = depth;
  return options;
}

/// A layer is its ball less the one a period before.
std::size_t first_needed_ball(std::size_t depth, const Schedule& schedule) {
  return depth - std::min(depth, schedule.period());
}

/// Whether a stored search holds the balls of a layer, or has them still to make.
bool can_give_layer(const SearchState& state, std::size_t depth, const Schedule& schedule) {
  if (state.last_layer_is_empty() && depth > state.radius()) {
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

/// A stored slice that has positions of the layer.
struct LayerSlice {
  SliceId id{};
  SliceGain gain;
  std::uint64_t positions_per_bit = 1;
  std::uint64_t first = 0;  ///< the number of its first position

  [[nodiscard]] std::uint64_t end() const {
    return first + positions_per_bit * (gain.later.count - gain.earlier.count);
  }
};

struct Draw {
  std::uint64_t number = 0;  ///< in the layer
  std::uint32_t turn = 0;    ///< in the batch
  Address address = {};
  SymmetryId symmetry = SymmetryId::identity;  ///< leads from the address to the position
};

/// The index of the set bit that has so many others below it.
std::size_t select_bit(std::uint64_t word, std::uint64_t bits_below) {
  for (; bits_below > 0; --bits_below) {
    word &= word - 1;
  }
  return static_cast<std::size_t>(std::countr_zero(word));
}

}  // namespace

struct Layer::Parts {
  Parts(const Puzzle& puzzle, std::size_t last_depth, const SearchOptions& options)
      : search(puzzle, listing_options(options, last_depth), {.purpose = std::string(listing_purpose)}) {}

  /// Throws CheckError unless the stored balls differ by the size that the search counted, and
  /// OutOfMemoryError if a slice cannot be read.
  void go_to(std::size_t layer_depth) {
    if (layer_depth > search.context().setup.options.max_depth) {
      throw InputError(fmt::format("depth {} is past the last one that was asked for", layer_depth));
    }
    depth = layer_depth;
    slices.clear();
    size = 0;
    buffer_bytes = 0;
    const std::uint64_t counted = search_to_layer(search, depth);
    if (counted == 0) {
      return;
    }
    const SearchContext& context = search.context();
    const std::size_t period = context.setup.schedule.period();
    const Ball earlier = depth < period ? Ball() : context.own_ball(depth - period);
    const Ball later = context.own_ball(depth);
    for (const RecordInfo& record : later.records()) {
      const SliceId slice = slice_of(record);
      const SliceGain gain{earlier[slice], record};
      if (gain.later.count > gain.earlier.count) {
        slices.push_back({slice, gain, context.setup.layout.images(slice).size(), size});
        size = slices.back().end();
        buffer_bytes = std::max(buffer_bytes, gain.buffer_bytes());
      }
    }
    if (size != counted) {
      throw CheckError(
          fmt::format("depth {} has {} positions, but {} of them are stored", depth, counted, size));
    }
    context.workers.budget().require_fit(buffer_bytes, context.workers.cache().size());
  }

  void throw_if_stopped() const {
    if (search.context().setup.options.stop.stop_requested()) {
      throw StoppedError("the list was stopped before its end");
    }
  }

  [[noreturn]] void throw_miscounted(const LayerSlice& slice) const {
    throw CheckError(fmt::format("slice {} did not gain the positions that were counted at depth {}",
                                 index_of(slice.id), depth));
  }

  /// Finds the addresses of the draws that lie in a slice. The draws are in ascending order, and the counts
  /// of the blocks and words lead from a number to its bit.
  void locate(const LayerSlice& slice, std::span<Draw> batch, std::span<std::uint8_t> buffer) const {
    std::span draws(std::ranges::lower_bound(batch, slice.first, {}, &Draw::number),
                    std::ranges::lower_bound(batch, slice.end(), {}, &Draw::number));
    if (draws.empty()) {
      return;
    }
    throw_if_stopped();
    const std::vector<SliceImage> images = search.context().setup.layout.images(slice.id);
    std::uint64_t first_of_word = slice.first;
    visit_gained_blocks(search.context().workers, slice.gain, buffer, [&](BlockId block, GainedWords words) {
      for (std::size_t word = 0; word < words.size(); ++word) {
        if (words[word] == 0) {
          continue;
        }
        const std::uint64_t end = first_of_word + slice.positions_per_bit * std::popcount(words[word]);
        for (; !draws.empty() && draws.front().number < end; draws = draws.subspan(1)) {
          Draw& draw = draws.front();
          const std::uint64_t offset = draw.number - first_of_word;
          const std::size_t bit = select_bit(words[word], offset / slice.positions_per_bit);
          draw.address = {slice.id, block, static_cast<BitId>(64 * word + bit)};
          draw.symmetry = images[offset % slice.positions_per_bit].symmetry;
        }
        first_of_word = end;
      }
      return !draws.empty();
    });
    if (!draws.empty()) {
      throw_miscounted(slice);
    }
  }

  BlockSearch search;
  std::size_t depth = 0;
  std::vector<LayerSlice> slices;
  std::uint64_t size = 0;
  std::size_t buffer_bytes = 0;  ///< the memory in which any of the slices can be read
};

Layer::Layer(const Puzzle& puzzle, std::size_t depth, const SearchOptions& options)
    : Layer(puzzle, depth, depth, options) {}

Layer::Layer(const Puzzle& puzzle, std::size_t depth, std::size_t last_depth, const SearchOptions& options)
    : parts_(std::make_unique<Parts>(puzzle, last_depth, options)) {
  parts_->go_to(depth);
}

void Layer::advance() {
  parts_->go_to(parts_->depth + 1);
}

Layer::Layer(Layer&& other) noexcept = default;
Layer& Layer::operator=(Layer&& other) noexcept = default;
Layer::~Layer() = default;

std::uint64_t Layer::size() const {
  return parts_->size;
}

std::optional<std::size_t> Layer::radius() const {
  const SearchState& state = parts_->search.state();
  return state.last_layer_is_empty() ? std::optional(state.radius()) : std::nullopt;
}

void Layer::list(const Visitor& visit, std::uint64_t limit) {
  WorkerPool& workers = parts_->search.context().workers;
  BlockPositions positions(workers.layout());
  std::uint64_t next = 0;
  std::vector<SliceImage> images;
  const auto list_block = [&](BlockId block, GainedWords words) {
    parts_->throw_if_stopped();
    positions.enter(images, block);
    return for_each_gained_bit(words, [&](BitId bit) {
      positions.move_to(bit);
      for (std::size_t image = 0; image < images.size() && next < limit; ++image, ++next) {
        visit(positions.position(image));
      }
      return next < limit;
    });
  };
  workers.run([&] {
    for (auto slice = parts_->slices.begin(); slice != parts_->slices.end() && next < limit; ++slice) {
      images = workers.layout().images(slice->id);
      visit_gained_blocks(workers, slice->gain, workers.cache(), list_block);
      if (next != std::min(limit, slice->end())) {
        parts_->throw_miscounted(*slice);
      }
    }
  });
}

// A sample is the start of a shuffle of the positions' numbers. It is looked up a batch at a time, which
// bounds the memory and changes nothing in the result.
void Layer::sample(const Visitor& visit, std::uint64_t count, std::uint64_t seed) {
  // A batch decodes each slice that it meets, so a larger one is quicker, but the first position comes later.
  constexpr std::size_t least_batch_draws = std::size_t{1} << 12U;
  constexpr std::size_t most_batch_draws = std::size_t{1} << 22U;
  count = std::min(count, size());
  if (count == 0) {
    return;
  }
  WorkerPool& workers = parts_->search.context().workers;
  const Layout& layout = workers.layout();
  // The threads get up to half of the search's cache, and the draws the rest.
  const std::span<std::uint8_t> cache = workers.cache();
  const std::size_t threads = std::clamp<std::size_t>(
      cache.size() / 2 / std::max<std::size_t>(parts_->buffer_bytes, 1), 1, workers.budget().threads);
  const std::span<std::uint8_t> rest = cache.subspan(threads * parts_->buffer_bytes);
  const std::size_t batch_draws = std::clamp(rest.size() / sizeof(Draw), least_batch_draws, most_batch_draws);
  std::pmr::monotonic_buffer_resource memory(rest.data(), rest.size());
  std::pmr::vector<Draw> draws(&memory);

  const SeededPermutation shuffle(size(), seed);
  for (std::uint64_t done = 0; done < count; done += draws.size()) {
    draws.resize(std::min<std::uint64_t>(batch_draws, count - done));
    workers.run([&] {
      tbb::parallel_for(std::size_t{0}, draws.size(), [&](std::size_t turn) {
        draws[turn] = {.number = shuffle[done + turn], .turn = static_cast<std::uint32_t>(turn)};
      });
    });
    std::ranges::sort(draws, {}, &Draw::number);
    const auto locate = [&](std::size_t slice, std::span<std::uint8_t> buffer) {
      parts_->locate(parts_->slices[slice], draws, buffer);
    };
    workers.run_tasks(parts_->slices.size(), threads, parts_->buffer_bytes, locate);
    std::ranges::sort(draws, {}, &Draw::turn);
    for (const Draw& draw : draws) {
      parts_->throw_if_stopped();
      const Position stored = layout.position(draw.address);
      visit(draw.symmetry == SymmetryId::identity ? stored : layout.symmetry(draw.symmetry).image(stored));
    }
  }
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
