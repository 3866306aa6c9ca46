#include "tools/output/result.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "tools/output/json.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view blank_folder_prefix = "blank-";

std::optional<std::string> cpu_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return std::nullopt;
}

Json with_provenance(Json json, const std::string& command_line) {
  json["program"] = "tilecensus";
  json["version"] = release();
  json["commit"] = commit();
  json["command"] = command_line;
  json["cpu"] = or_null(cpu_model());
  return json;
}

}  // namespace

std::optional<std::size_t> largest_radius(std::span<const Result> results) {
  std::size_t largest = 0;
  for (const Result& result : results) {
    const auto radius = result.census.radius();
    if (!radius) {
      return std::nullopt;
    }
    largest = std::max(largest, *radius);
  }
  return largest;
}

std::string blank_name(const Puzzle& puzzle) {
  return puzzle.cell_name(puzzle.goal().blank());
}

std::string blank_folder_name(const Puzzle& puzzle) {
  std::string blank = blank_name(puzzle);
  std::ranges::replace(blank, ',', '-');
  return std::string(blank_folder_prefix) + blank;
}

std::vector<std::string> blank_folders_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (std::string name = entry.path().filename();
        name.starts_with(blank_folder_prefix) && entry.is_directory(ignored)) {
      names.push_back(std::move(name));
    }
  }
  std::ranges::sort(names);
  return names;
}

Json result_json(const Result& result, const std::string& command_line) {
  return with_provenance(census_json(result.puzzle, result.census), command_line);
}

Json blanks_json(std::span<const Result> results, const std::string& command_line) {
  const auto diameter = largest_radius(results);
  Json json = puzzle_fields(results.front().puzzle, {"schema", "board", "topology", "graph", "metric"});
  json["complete"] = diameter.has_value();
  json["diameter"] = or_null(diameter);
  for (const auto& [puzzle, census] : results) {
    json["runs"].push_back(census_json(puzzle, census));
  }
  return with_provenance(std::move(json), command_line);
}

}  // namespace tilecensus::tools
