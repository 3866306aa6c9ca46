#include "tilecensus/puzzle.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

namespace tilecensus {
namespace {

template <typename Value>
std::optional<Value> find_value(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Value>(found - names.begin()));
}

}  // namespace

std::string to_string(Topology topology) {
  return std::string(topology_names.at(static_cast<std::size_t>(topology)));
}

std::string to_string(Metric metric) {
  return std::string(metric_names.at(static_cast<std::size_t>(metric)));
}

std::optional<Topology> find_topology(std::string_view name) {
  return find_value<Topology>(topology_names, name);
}

std::optional<Metric> find_metric(std::string_view name) {
  return find_value<Metric>(metric_names, name);
}

std::string to_string(const Puzzle& puzzle) {
  std::string board;
  if (const auto shape = puzzle.shape()) {
    board = fmt::format("{} {}", to_string(*shape), to_string(puzzle.topology()));
  } else {
    board = fmt::format("graph of {} vertices", puzzle.cells());
    for (const auto& [first, second] : puzzle.graph().edges()) {
      board += fmt::format(" {}-{}", first + 1, second + 1);
    }
  }
  return fmt::format("{}, {}, {}goal {}", board, to_string(puzzle.metric()),
                     puzzle.goal().has_alike_tiles() ? "alike " : "", puzzle.format(puzzle.goal()));
}

std::string Puzzle::cell_name(Cell cell) const {
  if (!shape_) {
    return std::to_string(cell + 1);
  }
  return fmt::format("{},{}", cell / shape_->columns + 1, cell % shape_->columns + 1);
}

std::string short_name(const Puzzle& puzzle) {
  const std::string description = to_string(puzzle);
  const std::string digest = fmt::format("{:08x}", XXH32(description.data(), description.size(), 0));
  const std::optional<Shape> shape = puzzle.shape();
  if (!shape) {
    return "graph-" + digest;
  }
  std::string name = to_string(*shape);
  if (puzzle.topology() != Topology::plane) {
    name += '-' + to_string(puzzle.topology());
  }
  if (puzzle.metric() != Metric::single_tile) {
    name += '-' + to_string(puzzle.metric());
  }
  const Position& goal = puzzle.goal();
  if (goal.has_alike_tiles()) {
    name += "-alike-" + digest;
  } else if (goal != Position::ordered(goal.cells(), goal.blank())) {
    name += "-goal-" + digest;
  } else if (goal != Position::ordered(goal.cells())) {
    name += "-blank-" + puzzle.cell_name(goal.blank());
  }
  std::ranges::replace(name, ',', '-');
  return name;
}

}  // namespace tilecensus
