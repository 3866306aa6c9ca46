// IDA*: searches for a solution of one length after another, from the least that the databases allow.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>

#include "enumerator/solve/databases/heuristic.hpp"
#include "enumerator/solve/databases/move_filter.hpp"
#include "enumerator/solve/method.hpp"

namespace tilecensus {

/// Solves the nearest of the starts, on the caller's TBB threads, or else raises the task's lower bound. All
/// starts have the blank on one cell, and can reach the goal. Before each length it asks `goes_on`, with the
/// nodes that the last one took.
void ida_star(const Puzzle& puzzle, const MoveFilter& filter, const Heuristic& heuristic,
              std::span<const Position> starts, Task& task, const std::stop_token& stop,
              const std::function<bool(std::uint64_t)>& goes_on);

}  // namespace tilecensus
