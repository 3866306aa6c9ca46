#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <queue>

#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// Every position within `max_depth` moves of the goal, by the textbook search.
inline std::map<Position, std::size_t> all_distances(const Puzzle& puzzle, std::size_t max_depth = SIZE_MAX) {
  std::map<Position, std::size_t> distances{{puzzle.goal(), 0}};
  std::queue<decltype(distances)::iterator> waiting;
  for (waiting.push(distances.begin()); !waiting.empty() && waiting.front()->second < max_depth;
       waiting.pop()) {
    const auto& [position, distance] = *waiting.front();
    for (const Move& move : puzzle.moves(position.blank())) {
      if (const auto [entry, is_new] = distances.try_emplace(after(position, move), distance + 1); is_new) {
        waiting.push(entry);
      }
    }
  }
  return distances;
}

}  // namespace tilecensus
