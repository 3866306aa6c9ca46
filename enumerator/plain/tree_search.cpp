// A breadth-first search that keeps one path to each position of its last two layers, and to only one of each
// set of symmetric positions. Every move can be undone, so a longer path leads somewhere new unless it ends
// in those two layers, or where another has just ended.
//
// Telling that takes whole keys, which are a hundred times as large as paths. So a hash divides the positions
// into bins, and each sweep over the paths puts only some bins into a table: less memory costs more sweeps.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <iterator>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "enumerator/plain/path_tree.hpp"
#include "enumerator/plain/plain_search.hpp"
#include "storage/system/memory_region.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t bin_bits = 6;
constexpr std::size_t bin_count = std::size_t{1} << bin_bits;
using BinSizes = std::array<std::uint64_t, bin_count>;

std::size_t bin_of(std::uint64_t hash) {
  return hash >> (64 - bin_bits);
}

template <class Counts>
void add_counts(Counts& sum, const Counts& part) {
  std::ranges::transform(sum, part, sum.begin(), std::plus());
}

/// A hash table to which all threads add at once.
template <std::size_t Words>
class KeySet {
 public:
  using Key = PositionKey<Words>;

  static std::uint64_t bytes_for(std::uint64_t keys) { return (keys + keys / 2 + 1) * sizeof(Key); }

  explicit KeySet(std::uint64_t most_keys)
      : memory_(bytes_for(most_keys)),
        slots_(reinterpret_cast<Key*>(memory_.bytes().data()), memory_.bytes().size() / sizeof(Key)) {}

  /// Where the search for a key starts. It prefetches that cache line and the next.
  [[nodiscard]] Key* first_slot(const Key& key) const {
    constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
    std::uint64_t hash = 0;
    for (const std::uint64_t word : key.words) {
      hash = (hash ^ word) * golden_ratio;
      hash ^= hash >> 32U;
    }
    const std::size_t index =
        __extension__ static_cast<unsigned __int128>(hash * golden_ratio) * slots_.size() >> 64U;
    __builtin_prefetch(&slots_[index], 1);
    __builtin_prefetch(&slots_[std::min(index + 64 / sizeof(Key), slots_.size() - 1)], 1);
    return &slots_[index];
  }

  /// Whether it is new. A slot's last word is written last, and so tells when the others can be read.
  bool insert(Key key, Key* slot) const {
    key.words.back() |= filled;
    while (true) {
      const std::atomic_ref last_word(slot->words.back());
      std::uint64_t found = last_word.load(std::memory_order_acquire);
      if (found == empty &&
          last_word.compare_exchange_strong(found, being_written, std::memory_order_acquire)) {
        std::copy_n(key.words.begin(), Words - 1, slot->words.begin());
        last_word.store(key.words.back(), std::memory_order_release);
        return true;
      }
      if (found == being_written) {
        std::this_thread::yield();
      } else if (*slot == key) {
        return false;
      } else {
        slot = slot == &slots_.back() ? slots_.data() : slot + 1;
      }
    }
  }

 private:
  static constexpr std::uint64_t empty = 0;
  static constexpr std::uint64_t being_written = 1;
  static constexpr std::uint64_t filled = std::uint64_t{1} << 63;

  MemoryRegion memory_;
  std::span<Key> slots_;
};

template <std::size_t Words>
class TreeSearch {
 public:
  TreeSearch(const Puzzle& puzzle, PlainRun& run, std::uint64_t memory_bytes)
      : puzzle_(puzzle),
        run_(run),
        memory_bytes_(memory_bytes),
        group_(symmetries_of_goal(puzzle, run.options.symmetry ? most_symmetries : 1)),
        keys_(puzzle, group_),
        trees_{Tree(keys_)} {}

  Census run() {
    layers_.emplace_back().by_blank[puzzle_.goal().blank()] = 1;
    run_.add_layer(latest_by_blank());
    while (!run_.has_reached_max_depth()) {
      if (!add_depth() || run_.options.stop.stop_requested()) {
        warn_unless_stopped();
        return run_.finish(Outcome::stopped);
      }
      if (std::ranges::max(layers_.back().by_blank) == 0) {
        return run_.finish(Outcome::complete, first_of_latest_layer());
      }
      run_.add_layer(latest_by_blank());
    }
    return run_.finish(Outcome::depth_reached);
  }

 private:
  using Key = PositionKey<Words>;
  using Tree = PathTree<Words>;

  /// The cube has that many. Each costs time for every key, and saves a like fraction of the keys.
  static constexpr std::size_t most_symmetries = 48;
  /// Each sweep walks all the paths, so without a limit the time would grow as the square of a layer.
  static constexpr std::size_t most_sweeps = 8;

  /// The bins of one sweep.
  struct Sweep {
    std::size_t first_bin = 0;
    std::size_t bins = 0;
    std::uint64_t keys = 0;  ///< at most
  };

  /// A position and its images, on their way into the table.
  struct Orbit {
    Key least{};
    std::size_t size = 0;
    Key* slot = nullptr;
  };

  static Orbit orbit_of(std::span<const Key> images) {
    std::size_t least = 0;
    std::size_t unchanged = 1;
    for (std::size_t image = 1; image < images.size(); ++image) {
      least += (image - least) * static_cast<std::size_t>(images[image] < images[least]);
      unchanged += images[image] == images.front() ? 1 : 0;
    }
    return {images[least], unchanged == 1 ? images.size() : images.size() / unchanged};
  }

  /// What some paths have found that is new.
  struct Finds {
    BinSizes by_bin{};
    std::array<std::uint64_t, max_puzzle_cells> by_blank{};  ///< a whole orbit counts for its path's blank
  };

  [[nodiscard]] std::size_t depth() const { return run_.next_depth(); }

  /// How far back the layers lie that a move can lead to. If every move changes the blank's colour, none
  /// stays within a layer. Only an undone move leads back to the goal.
  [[nodiscard]] std::vector<std::size_t> layers_to_avoid() const {
    const bool colours_alternate = puzzle_.metric() == Metric::single_tile && puzzle_.graph().is_bipartite();
    std::vector<std::size_t> layers;
    for (std::size_t back = colours_alternate ? 2 : 1; back <= 2 && back < depth(); ++back) {
      layers.push_back(back);
    }
    return layers;
  }

  /// False if the memory does not suffice.
  bool add_depth() {
    rebalance_trees();
    std::vector<std::size_t> new_bits(trees_.size());
    const BinSizes keys = count_keys(new_bits);
    last_bits_ = std::reduce(new_bits.begin(), new_bits.end());
    const std::vector<Sweep> sweeps = plan_sweeps(keys);
    if (sweeps.empty()) {
      return false;
    }
    run_.for_each_task(trees_.size(),
                       [&](std::size_t tree) { trees_[tree].levels.emplace_back(new_bits[tree]); });
    layers_.emplace_back();
    for (const Sweep& sweep : sweeps) {
      const KeySet<Words> seen(sweep.keys);
      for (const std::size_t back : layers_to_avoid()) {
        run_.for_each_task(trees_.size(), [&](std::size_t tree) { insert(trees_[tree], back, sweep, seen); });
      }
      run_.for_each_task(trees_.size(), [&](std::size_t tree) { insert(trees_[tree], 0, sweep, seen); });
    }
    return true;
  }

  /// The roots may take a quarter of the memory.
  void rebalance_trees() {
    const double root_bytes_per_bit =
        static_cast<double>(memory_bytes_) / 4 / static_cast<double>(last_bits_);
    std::vector<Tree> old_trees = std::exchange(trees_, {});
    run_.for_each_task(old_trees.size(), [&](std::size_t tree) {
      std::vector<Tree> parts;
      Tree::rebalance(std::move(old_trees[tree]), root_bytes_per_bit, parts);
      const std::scoped_lock lock(mutex_);
      std::ranges::move(parts, std::back_inserter(trees_));
    });
  }

  /// The keys that the sweeps will meet. It also counts the new depth's bits in each tree.
  BinSizes count_keys(std::vector<std::size_t>& new_bits) {
    BinSizes keys{};
    for (const std::size_t back : layers_to_avoid()) {
      add_counts(keys, layers_[depth() - back].by_bin);
    }
    run_.for_each_task(trees_.size(), [&](std::size_t tree) {
      BinSizes own{};
      const auto count = [&](const PathEnd& end) {
        ++own[bin_of(end.hash)];
        return false;
      };
      trees_[tree].walk(trees_[tree].levels.size(), count, [](const auto&...) {});
      new_bits[tree] = std::reduce(own.begin(), own.end());
      const std::scoped_lock lock(mutex_);
      add_counts(keys, own);
    });
    return keys;
  }

  /// None if the memory is too small.
  [[nodiscard]] std::vector<Sweep> plan_sweeps(const BinSizes& keys) const {
    std::uint64_t held_bytes = keys_.memory_bytes() + last_bits_ / 8;
    for (const Tree& tree : trees_) {
      held_bytes += tree.memory_bytes();
    }
    const auto fits = [&](std::uint64_t count) {
      return held_bytes + KeySet<Words>::bytes_for(count) <= memory_bytes_;
    };
    // A few sweeps cost little time and save most of the memory, unless there is little to save.
    constexpr std::uint64_t few_keys = 2'000'000;
    const std::uint64_t enough_keys = std::max(few_keys, std::reduce(keys.begin(), keys.end()) / 3);
    std::vector<Sweep> sweeps(1);
    for (std::size_t bin = 0; bin < bin_count; ++bin) {
      if (sweeps.back().keys >= enough_keys || !fits(sweeps.back().keys + keys[bin])) {
        sweeps.push_back({.first_bin = bin});
      }
      ++sweeps.back().bins;
      sweeps.back().keys += keys[bin];
      if (!fits(keys[bin]) || sweeps.size() > most_sweeps) {
        return {};
      }
    }
    return sweeps;
  }

  /// Inserts a tree's positions of an earlier layer. If `back` is 0, it tries every bit of the new level, and
  /// sets those whose positions are new.
  void insert(Tree& tree, std::size_t back, const Sweep& sweep, const KeySet<Words>& seen) {
    const std::size_t level = tree.levels.size() - 1 - back;
    std::vector<bool>& bits = tree.levels[level];
    const std::size_t images = keys_.images();
    std::vector<Orbit> orbits;
    Finds finds;
    const auto is_in_sweep = [&bits, back, sweep](const PathEnd& end) {
      const bool is_path = back == 0 || bits[end.bit];
      const bool is_in_bins = bin_of(end.hash) - sweep.first_bin < sweep.bins;
      return is_path && is_in_bins;
    };
    tree.walk(level, is_in_sweep, [&](std::span<const PathEnd> ends, std::span<const Key> keys) {
      orbits.resize(ends.size());
      for (std::size_t index = 0; index < ends.size(); ++index) {
        orbits[index] = orbit_of(keys.subspan(index * images, images));
      }
      for (Orbit& orbit : orbits) {  // In a loop of their own, the cache misses overlap.
        orbit.slot = seen.first_slot(orbit.least);
      }
      for (std::size_t index = 0; index < ends.size(); ++index) {
        if (seen.insert(orbits[index].least, orbits[index].slot) && back == 0) {
          bits[ends[index].bit] = true;
          ++finds.by_bin[bin_of(ends[index].hash)];
          finds.by_blank[ends[index].last_move->to] += orbits[index].size;
        }
      }
    });
    const std::scoped_lock lock(mutex_);
    add_counts(layers_.back().by_bin, finds.by_bin);
    add_counts(layers_.back().by_blank, finds.by_blank);
  }

  /// Cells that a symmetry maps onto each other hold the blank equally often.
  [[nodiscard]] std::vector<std::uint64_t> latest_by_blank() const {
    std::vector<std::uint64_t> by_blank(puzzle_.cells());
    for (Cell cell = 0; cell < by_blank.size(); ++cell) {
      for (const Symmetry& symmetry : group_) {
        by_blank[cell] += layers_.back().by_blank[symmetry[cell]];
      }
      by_blank[cell] /= group_.size();
    }
    return by_blank;
  }

  [[nodiscard]] std::vector<Position> first_of_latest_layer() const {
    std::set<Position> first;
    const auto consider = [&](std::span<const PathEnd> /*ends*/, std::span<const Key> keys) {
      for (const Key& key : keys) {
        first.insert(keys_.position_of(key));
        if (first.size() > run_.options.antipode_limit) {
          first.erase(std::prev(first.end()));
        }
      }
    };
    if (depth() == 1) {
      consider({}, keys_.goal());
    } else {
      for (const Tree& tree : trees_) {
        tree.walk(tree.levels.size() - 2, consider);
      }
    }
    return {first.begin(), first.end()};
  }

  void warn_unless_stopped() const {
    if (run_.options.on_warning && !run_.options.stop.stop_requested()) {
      run_.options.on_warning(
          fmt::format("depth {} needs more than the {} that the memory budget leaves for positions; a "
                      "maximum depth of {} fits",
                      depth(), format_size(memory_bytes_), depth() - 1));
    }
  }

  const Puzzle& puzzle_;
  PlainRun& run_;
  std::uint64_t memory_bytes_;
  std::vector<Symmetry> group_;
  PositionKeys<Words> keys_;
  std::vector<Tree> trees_;
  std::uint64_t last_bits_ = 1;  ///< in the last level of all trees
  std::vector<Finds> layers_;    ///< by depth
  std::mutex mutex_;             ///< for the tasks' results
};

}  // namespace

Census tree_search(const Puzzle& puzzle, PlainRun& run, std::uint64_t memory_bytes) {
  static_assert(max_puzzle_cells <= 64, "six bits for each cell, and one to spare, must fit seven words");
  switch (puzzle.cells() * bits_per_cell(puzzle.goal()) / 64 + 1) {
    case 1:
    case 2:
      return TreeSearch<2>(puzzle, run, memory_bytes).run();
    case 3:
      return TreeSearch<3>(puzzle, run, memory_bytes).run();
    case 4:
      return TreeSearch<4>(puzzle, run, memory_bytes).run();
    default:
      return TreeSearch<7>(puzzle, run, memory_bytes).run();
  }
}

}  // namespace tilecensus
