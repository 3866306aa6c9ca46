#include "tilecensus/json_values.hpp"

#include <array>

namespace tilecensus {

/// In the order of Outcome.
constexpr std::array outcome_names{"complete", "depth_reached", "stopped"};

Json puzzle_json(const Puzzle& puzzle) {
  Json json{{"schema", json_schema}};
  if (const std::optional<Shape> shape = puzzle.shape()) {
    json["board"] = to_string(*shape);
    json["topology"] = to_string(puzzle.topology());
  } else if (const std::optional<Box> box = puzzle.graph().box()) {
    json["board"] = to_string(*box);
    json["topology"] = nullptr;
  } else {
    json["board"] = nullptr;
    json["topology"] = nullptr;
    json["graph"] = Json::array();
    for (const auto& [first, second] : puzzle.graph().edges()) {
      json["graph"].push_back({first + 1, second + 1});
    }
  }
  json["metric"] = to_string(puzzle.metric());
  if (puzzle.goal().has_alike_tiles()) {
    json["alike"] = true;
  }
  json["goal"] = puzzle.format(puzzle.goal());
  json["blank"] = puzzle.cell_name(puzzle.goal().blank());
  return json;
}

Json census_json(const Puzzle& puzzle, const Census& census) {
  Json json = puzzle_json(puzzle);
  json["complete"] = census.complete();
  json["outcome"] = outcome_names.at(static_cast<std::size_t>(census.outcome));
  json["states"] = census.states();
  json["radius"] = or_null(census.radius());
  json["mean_distance"] = or_null(census.mean_distance());
  json["histogram"] = census.histogram;
  json["histogram_by_blank"] = census.by_blank;
  json["antipode_count"] = census.complete() ? Json(census.histogram.back()) : Json(nullptr);
  json["antipodes"] = Json::array();
  for (const Position& antipode : census.antipodes) {
    json["antipodes"].push_back(puzzle.format(antipode));
  }
  for_each_usage_figure(census.usage, [&](const char* name, const auto& figure) { json[name] = figure; });
  return json;
}

std::string to_json(const Puzzle& puzzle, const Census& census) {
  return census_json(puzzle, census).dump();
}

Json depth_json(const DepthReport& report) {
  Json json;
  for_each_depth_figure(report, [&](const char* name, auto figure) { json[name] = figure; });
  return json;
}

}  // namespace tilecensus
