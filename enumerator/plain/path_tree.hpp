// Holds positions as paths, in little more than a bit each.
//
// The moves that may follow a path are all those of its blank, except the one that undoes its last. A tree
// has one bit for each such move of each of its paths, which says whether that longer path is in the tree
// too. The paths start from a few whole positions, the roots.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/plain/position_keys.hpp"

namespace tilecensus {

/// Where a path ends.
struct PathEnd {
  std::uint64_t hash = 0;
  const KeyMove* last_move = nullptr;
  std::size_t bit = 0;  ///< in its level
};

template <std::size_t Words>
class PathTree {
 public:
  using Key = PositionKey<Words>;

  /// Its one root is the goal. The keys must outlive it.
  explicit PathTree(const PositionKeys<Words>& keys)
      : keys_(&keys), roots_{{.last_move = &keys.empty_move()}}, root_keys_(keys.goal()) {}

  /// By the length of the paths, from 1, and then in the order of their moves.
  std::vector<std::vector<bool>> levels;

  /// Offers `wants` the end of the path for each bit of a level, set or not; it may be the level that comes
  /// next. Those that it wants go to `take` in batches, with their keys by end and then by image.
  template <class Wants, class Take>
  void walk(std::size_t level, Wants wants, Take take) const {
    std::vector<Cursor> cursors(level + 1);
    walk_from(roots_, root_keys_.data(), cursors, wants, take);
  }

  /// The same, for the bits that are set.
  template <class Take>
  void walk(std::size_t level, Take take) const {
    walk(
        level, [&](const PathEnd& end) { return levels[level][end.bit]; }, take);
  }

  /// Adds a tree's last two levels to `trees`, in parts that are quick to walk and each small enough for a
  /// task. To shorten the walk, the roots may take so many bytes for each bit of the last level.
  // NOLINTNEXTLINE(misc-no-recursion): each half is smaller
  static void rebalance(PathTree tree, double root_bytes_per_bit, std::vector<PathTree>& trees) {
    constexpr std::size_t most_last_bits = 1 << 17;
    constexpr std::size_t roots_to_split = 8;
    const std::vector<std::vector<bool>>& levels = tree.levels;
    while (levels.size() > 2) {
      if (levels[levels.size() - 2].empty()) {
        return;
      }
      const std::size_t last_bits = levels.back().size();
      const bool is_large = last_bits > most_last_bits;
      const bool is_slow = tree.bits() > 3 * last_bits;
      const bool may_grow = static_cast<double>(levels.front().size() * tree.root_bytes()) <=
                            root_bytes_per_bit * static_cast<double>(last_bits);
      if (is_large && tree.roots_.size() >= roots_to_split) {
        rebalance(tree.split_off_half(), root_bytes_per_bit, trees);
      } else if (is_large || (is_slow && may_grow)) {
        tree.drop_first_level();
      } else {
        break;
      }
    }
    trees.push_back(std::move(tree));
  }

  [[nodiscard]] std::uint64_t memory_bytes() const {
    return sizeof *this + roots_.size() * root_bytes() + 2 * levels.size() * sizeof(std::vector<bool>) +
           bits() / 8;
  }

 private:
  /// Where a walk stands in one level, with its space for a batch.
  struct Cursor {
    std::size_t bit = 0;
    std::vector<PathEnd> ends;
    std::vector<Key> keys;
  };

  [[nodiscard]] std::size_t root_bytes() const { return sizeof(PathEnd) + keys_->images() * sizeof(Key); }
  [[nodiscard]] std::size_t bits() const {
    return std::transform_reduce(levels.begin(), levels.end(), std::size_t{0}, std::plus(),
                                 std::ranges::size);
  }

  /// Depth first, but a batch at a time and in separate loops. No CPU could predict which paths are wanted,
  /// so nothing branches on that.
  template <class Wants, class Take>
  // NOLINTNEXTLINE(misc-no-recursion): once for each level
  void walk_from(std::span<const PathEnd> parents, const Key* parent_keys, std::vector<Cursor>& cursors,
                 Wants& wants, Take& take, std::size_t level = 0) const {
    constexpr std::size_t batch_size = 256;
    const std::size_t images = keys_->images();
    const bool is_last = level + 1 == cursors.size();
    Cursor& cursor = cursors[level];
    // NOLINTBEGIN(*-member-init): written before they are read
    std::array<const Key*, batch_size + max_puzzle_cells> keys_before;
    std::array<std::uint32_t, batch_size + max_puzzle_cells> chosen;
    // NOLINTEND(*-member-init)
    cursor.ends.resize(chosen.size());
    PathEnd* const ends = cursor.ends.data();
    while (!parents.empty()) {
      std::size_t offered = 0;
      const std::size_t first_bit = cursor.bit;
      for (; !parents.empty() && offered < batch_size; parents = parents.subspan(1), parent_keys += images) {
        for (const KeyMove& move : parents.front().last_move->next) {
          ends[offered] = {parents.front().hash + keys_->hash_change(*parent_keys, move), &move,
                           first_bit + offered};
          keys_before[offered++] = parent_keys;
        }
      }
      cursor.bit += offered;

      std::size_t count = 0;
      for (std::uint32_t index = 0; index < offered; ++index) {
        chosen[count] = index;
        count += (is_last ? wants(ends[index]) : levels[level][first_bit + index]) ? 1 : 0;
      }

      cursor.keys.resize(std::max(cursor.keys.size(), count * images));
      Key* const keys = cursor.keys.data();
      for (std::size_t index = 0; index < count; ++index) {
        ends[index] = ends[chosen[index]];
        keys_->make_move(keys_before[chosen[index]], *ends[index].last_move, keys + index * images);
      }
      if (is_last) {
        take(std::span<const PathEnd>(ends, count), std::span<const Key>(keys, count * images));
      } else {
        walk_from({ends, count}, keys, cursors, wants, take, level + 1);
      }
    }
  }

  void drop_first_level() {
    std::vector<PathEnd> roots;
    std::vector<Key> root_keys;
    roots.reserve(std::count(levels[0].begin(), levels[0].end(), true));
    root_keys.reserve(roots.capacity() * keys_->images());
    walk(0, [&](std::span<const PathEnd> ends, std::span<const Key> keys) {
      roots.insert(roots.end(), ends.begin(), ends.end());
      root_keys.insert(root_keys.end(), keys.begin(), keys.end());
    });
    roots_ = std::move(roots);
    root_keys_ = std::move(root_keys);
    levels.erase(levels.begin());
  }

  template <class List>
  static List split_off(List& list, std::size_t kept) {
    const auto middle = list.begin() + static_cast<std::ptrdiff_t>(kept);
    List rest(middle, list.end());
    list = List(list.begin(), middle);
    return rest;
  }

  PathTree split_off_half() {
    PathTree rest(*keys_);
    rest.roots_ = split_off(roots_, roots_.size() / 2);
    rest.root_keys_ = split_off(root_keys_, roots_.size() * keys_->images());
    std::vector<Cursor> cursors(levels.size());
    const auto none = [](const auto&...) { return false; };
    walk_from(roots_, root_keys_.data(), cursors, none, none);
    for (std::size_t level = 0; level < levels.size(); ++level) {
      rest.levels.push_back(split_off(levels[level], cursors[level].bit));
    }
    return rest;
  }

  const PositionKeys<Words>* keys_;
  std::vector<PathEnd> roots_;
  std::vector<Key> root_keys_;  ///< by root, then by image
};

}  // namespace tilecensus
