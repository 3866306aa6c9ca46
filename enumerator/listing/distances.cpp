#include "tilecensus/distances.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "enumerator/listing/block_ranks.hpp"
#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/block_search.hpp"
#include "storage/system/disks.hpp"
#include "storage/system/memory_region.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

/// The bytes of a .npy file, version 1.0.
class DistanceArray {
 public:
  static constexpr std::size_t header_bytes = 128;
  static constexpr std::uint8_t unreached = 0xff;

  DistanceArray(std::size_t entries, std::size_t entry_bytes)
      : entries_(entries), entry_bytes_(entry_bytes), memory_(header_bytes + entries * entry_bytes) {
    constexpr std::size_t text_bytes = header_bytes - 10;
    const std::string fields = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}",
                                           entry_bytes == 1 ? "|u1" : "<u2", entries);
    std::ranges::fill(memory_.bytes(), unreached);
    const std::string start{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, text_bytes, 0};
    std::ranges::copy(start + fmt::format("{:<{}}\n", fields, text_bytes - 1), memory_.bytes().begin());
  }

  [[nodiscard]] std::unique_ptr<DistanceArray> widened() const {
    auto wide = std::make_unique<DistanceArray>(entries_, 2);
    for (std::size_t rank = 0; rank < entries_; ++rank) {
      if (*entry(rank) != unreached) {
        wide->set(rank, *entry(rank));
      }
    }
    return wide;
  }

  /// Takes the latest depth of a search, which must still hold the ball a period before.
  void add_depth(const BlockSearch& search, BlockRanks& ranks) {
    const SearchContext& context = search.context();
    const std::size_t depth = search.state().next_depth() - 1;
    const std::size_t period = context.setup.schedule.period();
    const Ball earlier = depth < period ? Ball() : context.own_ball(depth - period);
    const Ball later = context.own_ball(depth);
    // The entries lie far apart, so each is fetched a while before it is set.
    constexpr std::size_t batch_size = 256;
    std::vector<std::uint64_t> batch;
    std::uint64_t added = 0;
    const auto set_batch = [&] {
      for (const std::uint64_t rank : batch) {
        added += entry(rank)[entry_bytes_ - 1] == unreached ? 1 : 0;
        set(rank, depth);
      }
      batch.clear();
    };
    const auto add_bit = [&](BitId bit) {
      ranks.for_each_rank(bit, [&](std::uint64_t rank) {
        __builtin_prefetch(entry(rank), 1);
        batch.push_back(rank);
      });
      if (batch.size() >= batch_size) {
        set_batch();
      }
      return true;
    };
    context.workers.run([&] {
      for (const RecordInfo& record : later.records()) {
        ranks.enter_slice(slice_of(record));
        const auto add_block = [&](BlockId block, GainedWords words) {
          ranks.enter_block(block);
          return for_each_gained_bit(words, add_bit);
        };
        visit_gained_blocks(context.workers, {earlier[slice_of(record)], record}, context.workers.cache(),
                            add_block);
      }
    });
    set_batch();
    if (added != search.state().depths.back().states) {
      throw CheckError(fmt::format("depth {} has {} positions, but the array got {} new ones", depth,
                                   search.state().depths.back().states, added));
    }
  }

  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(memory_.bytes().data()), header_bytes + entries_ * entry_bytes_};
  }

 private:
  [[nodiscard]] std::uint8_t* entry(std::size_t rank) const {
    return &memory_.bytes()[header_bytes + rank * entry_bytes_];
  }

  void set(std::size_t rank, std::size_t distance) const {
    entry(rank)[entry_bytes_ - 1] = static_cast<std::uint8_t>(distance >> 8U);
    *entry(rank) = static_cast<std::uint8_t>(distance);
  }

  std::size_t entries_;
  std::size_t entry_bytes_;
  MemoryRegion memory_;
};

void require_place_for_array(const std::filesystem::path& file, std::uint64_t bytes,
                             const SearchOptions& options) {
  if (std::error_code ignored;
      !file.has_filename() || std::filesystem::exists(std::filesystem::symlink_status(file, ignored))) {
    throw InputError(
        fmt::format("'{}' exists or names a folder, and is not replaced: remove it, or choose another name",
                    file.string()));
  }
  const std::filesystem::path folder = nearest_existing(std::filesystem::absolute(file).parent_path());
  if (::access((folder / ".").c_str(), W_OK) != 0) {
    throw InputError(fmt::format("the distances cannot be written in '{}'", folder.string()));
  }
  require_disk_space(*posix_file_system(), folder, "the array of distances", bytes, options.disk_limit_bytes);
}

}  // namespace

Census enumerate_with_distances(const Puzzle& puzzle, SearchOptions options,
                                const std::filesystem::path& file,
                                const std::function<void(const Census&)>& on_census) {
  if (puzzle.cells() > max_array_cells) {
    throw InputError(fmt::format("the puzzle has {} cells, and an array of distances takes up to {} cells",
                                 puzzle.cells(), max_array_cells));
  }
  if (options.max_depth || !options.work_dirs.empty() || options.engine == Engine::plain ||
      options.cluster.size() > 1) {
    throw InputError(
        "an array of distances needs one whole search in memory: give no --max-depth, --work-dir or "
        "--engine plain, and start one process");
  }
  const std::uint64_t entries = arrangements(puzzle.goal());
  require_place_for_array(file, DistanceArray::header_bytes + entries, options);
  // The search holds up to four balls, each of at most a bit for a position.
  const std::uint64_t search_bytes = 4 * program_bytes + entries / 2;
  const Resources resources(options);
  resources.require_memory(entries + search_bytes);
  options.memory_bytes = resources.memory_bytes - entries;

  BlockSearch search(puzzle, options, {.stores_every_ball = true});
  search.keep_balls_from(0);
  BlockRanks ranks(search.context().setup.layout);
  auto array = std::make_unique<DistanceArray>(entries, 1);
  Census census = search.run([&] {
    if (search.state().last_layer_is_empty()) {
      return;
    }
    if (search.state().next_depth() - 1 == DistanceArray::unreached) {
      resources.require_memory(3 * entries + search_bytes);
      array = array->widened();
    }
    array->add_depth(search, ranks);
  });
  if (census.complete()) {
    if (on_census) {
      on_census(census);
    }
    require_place_for_array(file, array->text().size(), options);
    posix_file_system()->create_folder(std::filesystem::absolute(file).parent_path());
    replace_file(file, array->text());
  }
  return census;
}

}  // namespace tilecensus
