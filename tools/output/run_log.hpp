// The log in a work folder: a heading for each process that works there, and a line for each depth.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "tilecensus/census.hpp"

namespace tilecensus::tools {

using ProgressCallback = std::function<void(const Progress&)>;

/// Calls `next`, and logs each depth that ends. By then the search has accepted and locked the folder. The
/// log is only for people, so a failure to write it does not end the run.
ProgressCallback with_log(ProgressCallback next, std::filesystem::path log, std::string command_line);

/// Whether the file starts as a log does. The program only ever adds to one.
bool is_own_log(const std::filesystem::path& file);

}  // namespace tilecensus::tools
