#include "enumerator/theorem/cycle_index.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

using Sizes = std::vector<std::size_t>;

/// The ways to fill each cycle with tiles of one number, given how many tiles have each.
std::uint64_t unchanged_arrangements(const Sizes& cycles, const Sizes& tiles) {
  std::map<Sizes, std::uint64_t> ways_to_leave{{tiles, 1}};
  for (const std::size_t length : cycles) {
    std::map<Sizes, std::uint64_t> next;
    for (const auto& [left, ways] : ways_to_leave) {
      for (std::size_t index = 0; index < left.size(); ++index) {
        if (left[index] >= length) {
          Sizes fewer = left;
          fewer[index] -= length;
          next[ascending(fewer)] += ways;
        }
      }
    }
    ways_to_leave = std::move(next);
  }
  return ways_to_leave.empty() ? 0 : ways_to_leave.begin()->second;
}

}  // namespace

CycleIndex all_permutations(std::size_t points) {
  CycleIndex group{{Sizes(), 1}};
  for (std::size_t point = 0; point < points; ++point) {
    // The new point is a cycle by itself, or follows any point of a cycle.
    CycleIndex larger = side_by_side(group, rotations(1));
    for (const auto& [cycles, members] : group) {
      for (std::size_t index = 0; index < cycles.size(); ++index) {
        Sizes longer = cycles;
        ++longer[index];
        larger[ascending(longer)] += members * cycles[index];
      }
    }
    group = std::move(larger);
  }
  return group;
}

CycleIndex rotations(std::size_t points) {
  CycleIndex group;
  for (std::size_t shift = 0; shift < points; ++shift) {
    const std::size_t cycles = std::gcd(shift, points);
    ++group[Sizes(cycles, points / cycles)];
  }
  return group;
}

CycleIndex side_by_side(const CycleIndex& first, const CycleIndex& second) {
  CycleIndex group;
  for (const auto& [first_cycles, first_members] : first) {
    for (const auto& [second_cycles, second_members] : second) {
      Sizes cycles = first_cycles;
      cycles.insert(cycles.end(), second_cycles.begin(), second_cycles.end());
      group[ascending(cycles)] += first_members * second_members;
    }
  }
  return group;
}

std::uint64_t count_orbits(const CycleIndex& group, const Position& goal) {
  Sizes tiles = transformed(different_values(goal.tiles()),
                            [&](Tile tile) -> std::size_t { return std::ranges::count(goal.tiles(), tile); });
  tiles.erase(tiles.begin());  // the blank
  std::uint64_t order = 0;
  std::uint64_t unchanged = 0;
  for (const auto& [cycles, members] : group) {
    order += members;
    unchanged += members * unchanged_arrangements(cycles, tiles);
  }
  return unchanged / std::max<std::uint64_t>(order, 1);
}

}  // namespace tilecensus
