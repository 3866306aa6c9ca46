// Reads a result's puzzle and counts, and holds its other fields against what this release would write.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "enumerator/puzzle/lists.hpp"
#include "enumerator/text/json.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/json_values.hpp"
#include "tilecensus/text.hpp"
#include "tilecensus/verify.hpp"

namespace tilecensus {
namespace {

void require_of_result(bool holds, std::string_view cause) {
  if (!holds) {
    throw InputError(fmt::format("this is no JSON result of tilecensus: {}", cause));
  }
}

Position saved_position(const Json& field) {
  std::string text = field.get<std::string>();
  std::ranges::replace(text, '/', ' ');
  std::istringstream numbers(text);
  require_of_result(text.find_first_not_of("0123456789 ") == std::string::npos, "a position is malformed");
  return {std::vector(std::istream_iterator<std::uint32_t>(numbers), {}), Tiles::alike};
}

std::vector<std::uint64_t> saved_counts(const Json& list) {
  require_of_result(list.is_array() && std::ranges::all_of(list, &Json::is_number_unsigned),
                    "its counts must be lists of whole numbers");
  return list.get<std::vector<std::uint64_t>>();
}

Puzzle saved_puzzle(const Json& run) {
  const Position goal = saved_position(run.at("goal"));
  if (run.at("board").is_null()) {
    const auto edge = [](const Json& ends) {
      return Edge(ends.at(0).get<Cell>() - 1, ends.at(1).get<Cell>() - 1);
    };
    return Puzzle(Graph(goal.cells(), transformed(run.at("graph"), edge))).with_goal(goal);
  }
  if (const std::optional<Box> box = parse_box(run.at("board").get<std::string>())) {
    return Puzzle(Graph::of_box(*box)).with_goal(goal);
  }
  const std::optional<Topology> topology = find_topology(run.at("topology").get<std::string>());
  const std::optional<Metric> metric = find_metric(run.at("metric").get<std::string>());
  require_of_result(topology && metric, "its topology or metric is unknown");
  return Puzzle(parse_shape(run.at("board").get<std::string>()), topology.value(), metric.value())
      .with_goal(goal);
}

SavedResult saved_result(const Json& run) {
  SavedResult result{saved_puzzle(run), {}};
  Census& census = result.census;
  census.outcome = run.at("outcome") == "depth_reached" ? Outcome::depth_reached : Outcome::stopped;
  census.histogram = saved_counts(run.at("histogram"));
  census.by_blank = transformed(run.at("histogram_by_blank"), saved_counts);
  census.antipodes = transformed(run.at("antipodes"), saved_position);
  if (run.at("complete") == true && !census.histogram.empty()) {
    census.outcome = Outcome::complete;
  }
  const Json derived = census_json(result.puzzle, census);
  for (const char* name : {"metric", "alike", "blank", "complete", "outcome", "states", "radius",
                           "mean_distance", "antipode_count"}) {
    constexpr double rounding = 1e-9;
    const Json stated = run.value(name, Json());
    const Json due = derived.value(name, Json());
    const bool is_rounded = due.is_number_float() && stated.is_number() &&
                            std::abs(stated.get<double>() - due.get<double>()) < rounding;
    if (stated != due && !is_rounded) {
      result.false_fields.emplace_back(name);
    }
  }
  return result;
}

/// The fields that sum up the runs count as the first run's.
std::vector<SavedResult> saved_results_by_blank(const Json& all) {
  std::vector<SavedResult> results = transformed(all.at("runs"), saved_result);
  require_of_result(!results.empty(), "it has no runs");
  SavedResult& first = results.front();
  std::vector<Cell> missing = distinct_cells(first.puzzle.graph());
  std::size_t diameter = 0;
  for (const SavedResult& result : results) {
    require_of_result(result.puzzle == first.puzzle.with_goal(result.puzzle.goal()),
                      "its runs differ in their board");
    if (result.census.complete()) {
      std::erase(missing, result.puzzle.goal().blank());
      diameter = std::max(diameter, result.census.histogram.size() - 1);
    }
  }
  Json derived = puzzle_json(first.puzzle);
  derived["complete"] = missing.empty();
  derived["diameter"] = missing.empty() ? Json(diameter) : Json();
  for (const char* name : {"board", "topology", "graph", "metric", "complete", "diameter"}) {
    if (all.value(name, Json()) != derived.value(name, Json())) {
      first.false_fields.emplace_back(name);
    }
  }
  return results;
}

}  // namespace

std::vector<SavedResult> read_results(std::string_view json) {
  const std::string text = reading::decoded(json);
  require_of_result(reading::is_json(text), "only that names its puzzle; compare takes other histograms");
  std::vector<SavedResult> results;
  try {
    reading::for_each_json(text, [&](const Json& result, std::uint32_t /*line*/) {
      require_of_result(results.empty(), "a second value follows the first");
      require_of_result(result.at("schema") == json_schema, "its schema is unknown");
      results = result.contains("runs") ? saved_results_by_blank(result) : std::vector{saved_result(result)};
    });
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // It opens with an id in brackets.
    require_of_result(false, message.substr(message.find(' ') + 1));
  }
  return results;
}

}  // namespace tilecensus
