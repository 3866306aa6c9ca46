#pragma once

// Works out which run some folders hold, and which folder is which. Nothing here changes a file.

#include <filesystem>
#include <optional>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/records/run_files.hpp"
#include "storage/system/file_system.hpp"

namespace tilecensus {

/// The checkpoint that one of the folders holds, or nothing if they hold no run. Throws if they hold parts of
/// two runs, or part of a run but not its checkpoint.
std::optional<Checkpoint> find_checkpoint(FileSystem& file_system, const std::vector<FolderSurvey>& folders);

/// Puts the folders in the run's order. Throws unless they are exactly the run's.
std::vector<FolderSurvey> order_folders(const Checkpoint& checkpoint, std::vector<FolderSurvey> folders);

/// Where all the folders of a run are, given one, in the run's order. Each is looked for where it would be
/// had they moved together, and then where it was. A copy is never completed with its original's folders,
/// so the list may fall short.
std::vector<std::filesystem::path> locate_folders(FileSystem& file_system, const FolderSurvey& known);

}  // namespace tilecensus
