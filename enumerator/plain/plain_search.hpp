// The plain engine: two searches in memory, whose threads are OpenMP's. The block engine's are TBB's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "storage/system/stopwatch.hpp"
#include "tilecensus/puzzle.hpp"
#include "tilecensus/search_options.hpp"

namespace tilecensus {

/// What both searches need: threads, and a census that grows depth by depth.
class PlainRun {
 public:
  /// Calls `search` with a new run. `threads` must be within allowed_threads().
  static Census start(const SearchOptions& options, std::size_t threads,
                      const std::function<Census(PlainRun&)>& search);

  /// Calls `task` with each number below `count`, from all threads, and passes on the first exception. After
  /// that, or after a stop request, it skips the other tasks.
  void for_each_task(std::size_t count, const std::function<void(std::size_t)>& task) const;

  /// Takes the next depth's positions by the blank's cell, and reports the progress.
  void add_layer(std::vector<std::uint64_t> by_blank);
  [[nodiscard]] std::size_t next_depth() const { return census_.histogram.size(); }
  [[nodiscard]] bool has_reached_max_depth() const {
    return next_depth() > options.max_depth.value_or(SIZE_MAX);
  }

  Census finish(Outcome outcome, std::vector<Position> antipodes = {});

  const SearchOptions& options;

 private:
  PlainRun(const SearchOptions& search_options, std::size_t threads);

  Stopwatch watch_;
  double cpu_at_start_;
  Census census_;
};

/// The textbook search, with a bit for the Lehmer rank of each position. It is the oracle for the block
/// engine, and shares no search code with it.
Census ranked_search(const Puzzle& puzzle, PlainRun& run);
/// The memory that it takes for its sets.
std::uint64_t ranked_search_bytes(const Puzzle& puzzle);

/// A search whose cost follows the layers and not the board. If a depth does not fit `memory_bytes`, it warns
/// and returns Outcome::stopped.
Census tree_search(const Puzzle& puzzle, PlainRun& run, std::uint64_t memory_bytes);

}  // namespace tilecensus
