#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tilecensus/json_values.hpp"

namespace tilecensus::tools {

/// A census, with what it is a census of.
struct Result {
  Puzzle puzzle;
  Census census;
};

/// The largest radius, if all are complete.
std::optional<std::size_t> largest_radius(std::span<const Result> results);

/// The goal's blank as --blank takes it: "2,3" on a board, "7" on a graph.
std::string blank_name(const Puzzle& puzzle);

/// Under --blank all, each cell has a subfolder in every folder that the user named: "blank-1-2".
std::string blank_folder_name(const Puzzle& puzzle);
/// The names of such subfolders, sorted.
std::vector<std::string> blank_folders_in(const std::filesystem::path& folder);

/// In the schema of docs/commands.md, with its provenance: the command, this build and this machine.
Json result_json(const Result& result, const std::string& command_line);
/// The same, for one puzzle from each of its distinct blank cells.
Json blanks_json(std::span<const Result> results, const std::string& command_line);

}  // namespace tilecensus::tools
