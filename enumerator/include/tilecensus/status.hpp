// Looks into the work folders of a run, and changes nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/census.hpp"
#include "tilecensus/puzzle.hpp"
#include "tilecensus/run_log.hpp"

namespace tilecensus {

struct SearchState;

/// A run as its last commit left it.
struct RunStatus {
  Puzzle puzzle;
  Census census;  ///< so far
  std::vector<DepthReport> depths;
  Progress progress;  ///< the disk use covers the ranks whose folders can be read from here
  bool live = false;  ///< a process is working on it now
  std::size_t ranks = 1;
  /// The distance table that it has begun and not finished.
  std::optional<std::filesystem::path> table = {};
  /// All that was read, so that the library need not read it again.
  std::shared_ptr<const SearchState> stored = {};
  /// The options of these names that the checkpoint remembers. The folder is absolute.
  std::optional<std::uint64_t> disk_limit_bytes = {};
  std::optional<std::filesystem::path> out_dir = {};
  /// How the latest start ended, if the log says.
  std::optional<RunEnd> end = {};
  /// The time of that end, or else of the last write to the checkpoint or the log.
  std::string last_heard = {};
  /// Of the whole job's time, from 0 to 1; an estimate.
  std::optional<double> job_share_done = {};
};

/// Reads the checkpoint of a run, live or not, through any one of its folders. Nothing if that holds no run.
std::optional<RunStatus> read_status(const std::filesystem::path& work_dir);

/// Where a distance table is kept until it is finished. Removing that folder gives the table up.
std::filesystem::path draft_folder_of(const std::filesystem::path& table);

struct Verification {
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  std::vector<std::filesystem::path> folders;  ///< that were read
  std::size_t ranks = 1;                       ///< among which the run is shared
  std::size_t ranks_checked = 0;               ///< whose folders can be read from here
};

/// Checks every byte of a run that is not live, and decodes every record to its count. One folder is enough
/// to find the others, unless it is a copy. Throws DamageError.
Verification verify_run(const std::vector<std::filesystem::path>& work_dirs);

}  // namespace tilecensus
