// Every move can be undone, so a layer is the neighbours of the one before, less the two latest layers.
// It is made in parts, one for each cell of the blank. A hash splits a part into shards, which threads sort
// and subtract independently. Of two parts that mirror each other, only that of the lower cell is made.
#include "enumerator/plain/sorted_search.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/plain/position_key.hpp"
#include "enumerator/puzzle/symmetries.hpp"
#include "storage/system/memory_region.hpp"
#include "storage/system/thread_arena.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t shard_bits = 8;
constexpr std::size_t shard_count = std::size_t{1} << shard_bits;

/// A number for each shard.
using ShardSizes = std::array<std::size_t, shard_count>;

std::size_t total_of(const ShardSizes& sizes) {
  return std::reduce(sizes.begin(), sizes.end());
}

/// Positions in shards of fixed sizes. Its memory goes back to the system, so the budget holds.
template <typename Key>
class Shards {
 public:
  Shards() = default;
  explicit Shards(const ShardSizes& sizes) {
    std::partial_sum(sizes.begin(), sizes.end(), starts_.begin() + 1);
    if (size() > 0) {
      memory_ = std::make_unique<MemoryRegion>(size() * sizeof(Key));
      positions_ = reinterpret_cast<Key*>(memory_->bytes().data());
    }
  }

  [[nodiscard]] std::size_t size() const { return starts_.back(); }
  std::span<Key> operator[](std::size_t shard) const {
    return {positions_ + starts_[shard], positions_ + starts_[shard + 1]};
  }

 private:
  std::array<std::size_t, shard_count + 1> starts_{};
  std::unique_ptr<MemoryRegion> memory_;
  Key* positions_ = nullptr;
};

/// Whether a sorted list holds the position. It drops the lower ones, so ask in ascending order.
template <typename Key>
bool skip_to(std::span<Key>& list, const Key& position) {
  while (!list.empty() && list.front() < position) {
    list = list.subspan(1);
  }
  return !list.empty() && !(position < list.front());
}

/// Sorts the candidates, and gathers at their front one of each that is in neither list. Returns how many.
template <typename Key>
std::size_t keep_new(std::span<Key> candidates, std::span<Key> latest, std::span<Key> earlier) {
  std::sort(candidates.begin(), candidates.end());
  std::size_t kept = 0;
  for (const Key candidate : candidates) {
    const bool is_repeat = kept > 0 && !(candidates[kept - 1] < candidate);
    if (!is_repeat && !skip_to(latest, candidate) && !skip_to(earlier, candidate)) {
      candidates[kept++] = candidate;
    }
  }
  return kept;
}

/// Each cell's image, or the cell itself if no mirror is used.
std::vector<Cell> mirror_or_identity(const Puzzle& puzzle, bool symmetry) {
  if (const auto mirrors = Symmetries(puzzle).mirrors(1); symmetry && !mirrors.empty()) {
    return mirrors.front();
  }
  std::vector<Cell> identity(puzzle.cells());
  std::iota(identity.begin(), identity.end(), 0);
  return identity;
}

/// A move, with the blank's cell before it.
struct ArrivingMove {
  Cell from = 0;
  Move move;
};

/// By the cell on which the blank ends.
std::vector<std::vector<ArrivingMove>> arriving_moves(const Puzzle& puzzle) {
  std::vector<std::vector<ArrivingMove>> arrivals(puzzle.cells());
  for (Cell from = 0; from < puzzle.cells(); ++from) {
    for (const Move& move : puzzle.moves(from)) {
      arrivals[move.back()].push_back({from, move});
    }
  }
  return arrivals;
}

template <std::size_t Words>
class SortedSearch {
 public:
  SortedSearch(const Puzzle& puzzle, const PlainSettings& settings)
      : settings_(settings),
        cells_(puzzle.cells()),
        packer_(puzzle.goal()),
        arrivals_(arriving_moves(puzzle)),
        mirror_(mirror_or_identity(puzzle, settings.symmetry)),
        earlier_(cells_),
        latest_(cells_),
        next_(cells_),
        threads_(settings.threads),
        run_(settings) {
    if (!puzzle.goal().has_alike_tiles()) {
      mirrored_tiles_ = renamed_tiles(puzzle.goal(), mirror_);
    }
    const Cell blank = puzzle.goal().blank();
    const Key goal = packer_.pack(puzzle.goal());
    ShardSizes sizes{};
    sizes[shard_of(goal)] = 1;
    latest_[blank] = Part(sizes);
    latest_[blank][shard_of(goal)].front() = goal;
    std::vector<std::uint64_t> by_blank(cells_);
    by_blank[blank] = 1;
    run_.add_layer(std::move(by_blank));
  }

  Census run() {
    while (!run_.has_reached_max_depth()) {
      std::optional<std::vector<std::uint64_t>> by_blank = keeps_next_ ? make_layer() : std::nullopt;
      if (settings_.stop.stop_requested()) {
        return run_.finish(Outcome::stopped);
      }
      if (!by_blank) {
        warn_of_memory();
        return run_.finish(Outcome::stopped);
      }
      if (std::ranges::max(*by_blank) == 0) {
        return run_.finish(Outcome::complete, first_of_latest());
      }
      run_.add_layer(std::move(*by_blank));
      earlier_ = std::exchange(latest_, std::exchange(next_, Layer(cells_)));
    }
    return run_.finish(Outcome::depth_reached);
  }

 private:
  using Key = PositionKey<Words>;
  using Part = Shards<Key>;
  /// By the blank's cell.
  using Layer = std::vector<Part>;

  static std::size_t shard_of(const Key& position) { return position.hash() >> (64 - shard_bits); }

  /// The positions by the blank's cell, or nothing if the memory does not even suffice to count them.
  std::optional<std::vector<std::uint64_t>> make_layer() {
    keeps_next_ = settings_.max_depth != run_.next_depth();
    std::vector<std::uint64_t> by_blank(cells_);
    for (Cell blank = 0; blank < cells_; ++blank) {
      if (mirror_[blank] < blank) {
        by_blank[blank] = by_blank[mirror_[blank]];
        continue;
      }
      if (const std::size_t candidates = count_candidates(blank); candidates > 0) {
        make_room(candidates);
        if (!has_room(candidates)) {
          return std::nullopt;
        }
        by_blank[blank] = make_part(blank);
      }
      earlier_[blank] = Part();
    }
    return by_blank;
  }

  std::size_t make_part(Cell blank) {
    const Part candidates = gather_candidates(blank);
    ShardSizes sizes{};
    for_each_shard([&](std::size_t shard) {
      sizes[shard] = keep_new(candidates[shard], latest_[blank][shard], earlier_[blank][shard]);
    });
    earlier_[blank] = Part();
    make_room(candidates.size() + total_of(sizes));
    if (keeps_next_) {
      next_[blank] = Part(sizes);
      for_each_shard([&](std::size_t shard) {
        std::ranges::copy(candidates[shard].first(sizes[shard]), next_[blank][shard].begin());
      });
    }
    return total_of(sizes);
  }

  [[nodiscard]] std::size_t count_candidates(Cell blank) const {
    std::size_t count = 0;
    for (const ArrivingMove& arrival : arrivals_[blank]) {
      count += latest_[std::min(arrival.from, mirror_[arrival.from])].size();
    }
    return count;
  }

  /// The latest layer's neighbours that have the blank on this cell. A first pass counts what each source
  /// shard sends to each target shard, so that the second can write it there without locks.
  Part gather_candidates(Cell blank) {
    const auto for_each_neighbour = [&](std::size_t source, auto visit) {
      for (const ArrivingMove& arrival : arrivals_[blank]) {
        for_each_latest(arrival.from, source, [&](const Key& position) {
          visit(packer_.moved(position, arrival.from, arrival.move));
        });
      }
    };
    std::vector<ShardSizes> places(shard_count);
    for_each_shard([&](std::size_t source) {
      for_each_neighbour(source, [&](const Key& neighbour) { ++places[source][shard_of(neighbour)]; });
    });
    ShardSizes sizes{};
    for (ShardSizes& of_source : places) {
      for (std::size_t target = 0; target < shard_count; ++target) {
        sizes[target] += std::exchange(of_source[target], sizes[target]);
      }
    }
    Part candidates(sizes);
    for_each_shard([&](std::size_t source) {
      for_each_neighbour(source, [&](const Key& neighbour) {
        const std::size_t target = shard_of(neighbour);
        candidates[target][places[source][target]++] = neighbour;
      });
    });
    return candidates;
  }

  /// Over all shards, this visits each position of the latest layer that has the blank on that cell.
  template <typename Visitor>
  void for_each_latest(Cell blank, std::size_t shard, Visitor visit) const {
    const Cell stored = std::min(blank, mirror_[blank]);
    for (const Key& position : latest_[stored][shard]) {
      visit(stored == blank ? position : packer_.mirrored(position, mirror_, mirrored_tiles_));
    }
  }

  /// After a stop request it skips the rest, and the layer is void.
  void for_each_shard(const std::function<void(std::size_t)>& task) {
    threads_.run([&] {
      tbb::parallel_for(std::size_t{0}, shard_count, [&](std::size_t shard) {
        if (!settings_.stop.stop_requested()) {
          task(shard);
        }
      });
    });
  }

  [[nodiscard]] bool has_room(std::size_t positions) const {
    for (Cell blank = 0; blank < cells_; ++blank) {
      positions += earlier_[blank].size() + latest_[blank].size() + next_[blank].size();
    }
    return positions * sizeof(Key) <= settings_.layer_bytes;
  }

  /// If need be it gives up the next layer, which can still be counted, but is then the last.
  void make_room(std::size_t positions) {
    if (!has_room(positions)) {
      keeps_next_ = false;
      next_ = Layer(cells_);
    }
  }

  void warn_of_memory() const {
    if (settings_.on_warning) {
      settings_.on_warning(
          fmt::format("depth {} needs more than the {} that the memory budget leaves for positions; a "
                      "maximum depth of {} fits",
                      run_.next_depth(), format_size(settings_.layer_bytes), run_.next_depth() - 1));
    }
  }

  [[nodiscard]] std::vector<Position> first_of_latest() const {
    std::set<Position> first;
    const auto consider = [&](const Key& position) {
      first.insert(packer_.unpack(position));
      if (first.size() > settings_.antipode_limit) {
        first.erase(std::prev(first.end()));
      }
    };
    for (Cell blank = 0; blank < cells_; ++blank) {
      for (std::size_t shard = 0; shard < shard_count; ++shard) {
        for_each_latest(blank, shard, consider);
      }
    }
    return {first.begin(), first.end()};
  }

  const PlainSettings& settings_;
  std::size_t cells_;
  PositionPacker<Words> packer_;
  std::vector<std::vector<ArrivingMove>> arrivals_;
  std::vector<Cell> mirror_;
  std::vector<Tile> mirrored_tiles_;
  Layer earlier_;
  Layer latest_;
  Layer next_;
  bool keeps_next_ = true;  ///< or only counts it
  ThreadArena threads_;
  PlainRun run_;
};

}  // namespace

Census sorted_search(const Puzzle& puzzle, const PlainSettings& settings) {
  static_assert(max_puzzle_cells <= 64, "six bits for each cell must fit six words");
  const std::size_t words = (puzzle.cells() * bits_per_cell(puzzle.goal()) + 63) / 64;
  if (words <= 2) {
    return SortedSearch<2>(puzzle, settings).run();
  }
  return words <= 4 ? SortedSearch<4>(puzzle, settings).run() : SortedSearch<6>(puzzle, settings).run();
}

}  // namespace tilecensus
