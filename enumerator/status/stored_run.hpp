#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "enumerator/checkpoint/search_state.hpp"
#include "tilecensus/status.hpp"

namespace tilecensus {

/// What the checkpoints in a work folder say.
struct StoredRun {
  SearchState state;
  std::uint64_t held_bytes = 0;  ///< by the ranks whose folders can be read from here
  bool live = false;
  /// The table that it has begun. The draft goes once that is finished or given up.
  std::optional<std::filesystem::path> table = {};
};

/// The owner's state by which a run names its table: the path from its first folder, and on a second line the
/// whole path.
std::string table_owner_state(const std::filesystem::path& table, const std::filesystem::path& first_folder);

/// Null if the folder holds no search.
std::shared_ptr<const StoredRun> read_stored_run(const std::filesystem::path& work_dir);

}  // namespace tilecensus
