// Where a search works when the user does not say, and what is searched when the user says only where.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tilecensus/status.hpp"
#include "tools/options/command.hpp"

namespace tilecensus::tools {

/// "tilecensus-4x4", or "tilecensus-3x4-torus-blank-1-2".
std::filesystem::path default_work_folder(const Puzzle& puzzle);

/// The one for the log and the result, which stay together in whatever order a resume names the folders.
std::filesystem::path main_folder(const std::vector<std::filesystem::path>& folders);

/// The status of the run in these folders. Where folders were renamed, only the one with the checkpoint can
/// tell it, so that one is put first.
std::optional<RunStatus> read_status_of(std::vector<std::filesystem::path>& folders);

struct StoredPuzzle {
  Puzzle puzzle;
  bool every_blank = false;
  /// For a single run: its status, and the folders in the order that read_status_of() gives them.
  std::optional<RunStatus> status = std::nullopt;
  std::vector<std::filesystem::path> folders = {};
};

/// That of the run in --work-dir, unless an option says anything of a puzzle.
std::optional<StoredPuzzle> stored_puzzle_from(const Arguments& arguments);

}  // namespace tilecensus::tools
