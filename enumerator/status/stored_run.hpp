#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tilecensus/status.hpp"

namespace tilecensus {

/// The owner's state by which a run names its table: the path from its first folder, and on a second line the
/// whole path.
std::string table_owner_state(const std::filesystem::path& table, const std::filesystem::path& first_folder);

/// As read_status(), but for a search of any purpose.
std::optional<RunStatus> read_stored_run(const std::filesystem::path& work_dir);

}  // namespace tilecensus
