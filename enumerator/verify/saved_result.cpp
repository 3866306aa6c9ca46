// Reads a result's puzzle and counts, and holds its other fields and files against them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "enumerator/puzzle/lists.hpp"
#include "enumerator/text/json.hpp"
#include "enumerator/text/lexer.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/histogram.hpp"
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
  require_of_result(reading::is_json(text),
                    "give a result.json or its folder, or use compare on a histogram");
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

std::optional<std::string> fault_in_histogram_file(const SavedResult& result, std::string_view text) try {
  const std::vector<std::uint64_t>& counts = result.census.histogram;
  if (counts.empty()) {
    return std::nullopt;
  }
  const std::vector<SavedHistogram> files = read_histograms(text);
  const std::string blank = result.puzzle.cell_name(result.puzzle.goal().blank());
  const auto file =
      std::ranges::find(files, files.front().blank.empty() ? "" : blank, &SavedHistogram::blank);
  if (file == files.end()) {
    return "it has no counts for the blank at " + blank;
  }
  if (file->layers != counts || (file->complete && !result.census.complete())) {
    return fmt::format("it differs at depth {}",
                       std::ranges::mismatch(counts, file->layers).in1 - counts.begin());
  }
  return std::nullopt;
} catch (const InputError& error) {
  return error.what();
}

std::optional<std::string> fault_in_antipodes_file(const SavedResult& result, std::string_view text) try {
  std::vector<Position> listed;
  if (std::ranges::any_of(reading::lines_of(text), [](const auto& line) { return !line.tokens.empty(); })) {
    const Tiles tiles = result.puzzle.goal().has_alike_tiles() ? Tiles::alike : Tiles::distinct;
    listed = transformed(read_positions(text, result.puzzle.written_shape(), tiles),
                         [](const WrittenPosition& written) { return written.position; });
  }
  if (different_values(listed) != different_values(result.census.antipodes)) {
    return "it lists other antipodes";
  }
  return std::nullopt;
} catch (const InputError& error) {
  return error.what();
}

}  // namespace tilecensus
