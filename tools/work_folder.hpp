// Where a search works when the user does not say.
#pragma once

#include <filesystem>
#include <string>

#include "tilecensus/enumerate.hpp"

namespace tilecensus::tools {

/// "tilecensus-4x4", with whatever else tells the puzzle from the usual one:
/// "tilecensus-3x4-torus-blank-1-2".
std::filesystem::path default_work_folder(const Puzzle& puzzle);

/// "blank-1-2".
std::string blank_folder_name(const Puzzle& puzzle);

/// Whether the search is expected to end so soon that a checkpoint would save nothing.
bool is_short_job(const Puzzle& puzzle, const SearchOptions& options);

/// Whether a job that names no folder stays out of the default one: it is short, and has nothing to resume.
bool starts_in_memory(const Puzzle& puzzle, const SearchOptions& options);

}  // namespace tilecensus::tools
