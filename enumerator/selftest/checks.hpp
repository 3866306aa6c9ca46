// The parts of a self-test, into which the project's tests put a faulty search or disk.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "storage/system/file_system.hpp"
#include "tilecensus/enumerate.hpp"
#include "tilecensus/selftest.hpp"

namespace tilecensus {

using TestedSearch = std::function<Census(const Puzzle&, const SearchOptions&)>;

std::vector<SelfCheck> self_test(const SelfTestOptions& options, const TestedSearch& search);

/// Writes a file, syncs and renames it, and reads it past the file cache if the file system allows that.
/// Throws CheckError if it then differs.
void check_read_back(FileSystem& file_system, const std::filesystem::path& folder);

/// Throws CheckError unless a writer's lock keeps a second one out.
void check_lock(FileSystem& file_system, const std::filesystem::path& folder);

}  // namespace tilecensus
