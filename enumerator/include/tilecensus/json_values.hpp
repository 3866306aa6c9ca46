// The library's JSON as values, for the program to add to. This header is not installed.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>

#include "tilecensus/census.hpp"

namespace tilecensus {

using Json = nlohmann::ordered_json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json(nullptr);
}

/// The one list of a depth's figures.
void for_each_depth_figure(auto& report, const auto& visit) {
  visit("depth", report.depth);
  visit("states", report.states);
  visit("wall_seconds", report.wall_seconds);
  visit("serial_seconds", report.serial_seconds);
  visit("kernel_seconds", report.kernel_seconds);
  visit("codec_seconds", report.codec_seconds);
  visit("io_seconds", report.io_seconds);
  visit("ball_bytes", report.ball_bytes);
  visit("packed_bytes", report.packed_bytes);
  visit("decoded_bytes", report.decoded_bytes);
  visit("tasks", report.tasks);
  visit("pass_length", report.pass_length);
}

/// The one list of what a search used, for its result and its checkpoint.
void for_each_usage_figure(auto& usage, const auto& visit) {
  visit("kernel", usage.kernel);
  visit("layout", usage.layout);
  visit("threads", usage.threads);
  visit("wall_seconds", usage.wall_seconds);
  visit("cpu_seconds", usage.cpu_seconds);
  visit("peak_disk_bytes", usage.peak_disk_bytes);
  visit("peak_memory_bytes", usage.peak_memory_bytes);
}

/// The first fields of a result: the schema, and those that describe the puzzle.
Json puzzle_json(const Puzzle& puzzle);
/// What to_json() prints.
Json census_json(const Puzzle& puzzle, const Census& census);

/// Each figure of a depth under its name, for the checkpoint, the log and the status. The names of times end
/// in "_seconds", and all other figures are whole numbers.
Json depth_json(const DepthReport& report);

}  // namespace tilecensus
