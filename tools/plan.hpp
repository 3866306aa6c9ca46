// What `run` would take on this machine. docs/planning.md describes the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/search/forecast.hpp"
#include "tilecensus/enumerate.hpp"
#include "tools/disk_verdict.hpp"

namespace tilecensus::tools {

struct PlannedDepth {
  std::uint64_t states = 0;
  bool counted = false;  ///< `states` is exact
  std::uint64_t fast_bytes = 0;
  std::uint64_t small_bytes = 0;
  std::uint64_t smallest_bytes = 0;
  double seconds = 0;
};

/// The cost of the job under one way of compressing.
struct PlannedCost {
  std::uint64_t peak_disk_bytes = 0;
  double seconds = 0;
};

struct Plan {
  Puzzle puzzle;
  std::uint64_t states = 0;  ///< in the goal's component; exact
  std::size_t threads = 0;
  std::string kernel = {};
  std::vector<std::filesystem::path> work_dirs = {};  ///< none if the job stays in memory
  std::size_t first_depth = 0;                        ///< above 0 if a run is resumed
  std::vector<PlannedDepth> depths = {};              ///< from depth 0

  PlannedCost chosen = {};  ///< under the options' compression
  PlannedCost fast = {};
  PlannedCost small = {};
  PlannedCost smallest = {};
  std::uint64_t memory_bytes = 0;
  /// Each on a machine like this one. The disk, the memory and the traffic are the most for any one rank.
  std::size_t ranks = 1;
  std::uint64_t sent_bytes = 0;

  std::optional<DiskVerdict> verdict = {};  ///< nothing if the job stays in memory
  std::optional<DiskRates> disk_rates = {};
};

/// Takes a few seconds, and leaves no file or folder.
Plan make_plan(const Puzzle& puzzle, SearchOptions options, std::size_t ranks);

}  // namespace tilecensus::tools
