#include "tools/work_folder.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "tools/result.hpp"

namespace tilecensus::tools {
namespace {

std::string puzzle_digest(const Puzzle& puzzle) {
  const std::string description = to_string(puzzle);
  return fmt::format("{:08x}", XXH32(description.data(), description.size(), 0));
}

}  // namespace

std::filesystem::path default_work_folder(const Puzzle& puzzle) {
  const auto shape = puzzle.shape();
  if (!shape) {
    return "tilecensus-graph-" + puzzle_digest(puzzle);
  }
  std::string name = "tilecensus-" + to_string(*shape);
  if (puzzle.topology() != Topology::plane) {
    name += '-' + to_string(puzzle.topology());
  }
  if (puzzle.metric() != Metric::single_tile) {
    name += '-' + to_string(puzzle.metric());
  }
  const Position& goal = puzzle.goal();
  if (goal != Position::ordered(goal.cells(), goal.blank())) {
    name += "-goal-" + puzzle_digest(puzzle);
  } else if (goal != Position::ordered(goal.cells())) {
    name += '-' + blank_folder_name(puzzle);
  }
  return name;
}

std::string blank_folder_name(const Puzzle& puzzle) {
  std::string name = "blank-" + blank_name(puzzle);
  std::ranges::replace(name, ',', '-');
  return name;
}

bool is_short_job(const Puzzle& puzzle, const SearchOptions& options) {
  const auto shape = puzzle.shape();
  const bool one_line = shape && (shape->rows == 1 || shape->columns == 1);
  return puzzle.cells() <= 12 || one_line || (options.max_depth && *options.max_depth <= 26);
}

}  // namespace tilecensus::tools
