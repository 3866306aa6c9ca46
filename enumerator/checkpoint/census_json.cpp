#include <nlohmann/json.hpp>

#include "tilecensus/census.hpp"

namespace tilecensus {
namespace {

using Document = nlohmann::ordered_json;

template <typename Value>
Document value_or_null(const std::optional<Value>& value) {
  return value ? Document(*value) : Document(nullptr);
}

std::string outcome_name(Outcome outcome) {
  switch (outcome) {
    case Outcome::complete:
      return "complete";
    case Outcome::depth_reached:
      return "depth_reached";
    case Outcome::stopped:
      break;
  }
  return "stopped";
}

void add_puzzle(Document& document, const Puzzle& puzzle) {
  if (const std::optional<Shape> shape = puzzle.shape()) {
    document["board"] = to_string(*shape);
    document["topology"] = to_string(puzzle.topology());
  } else {
    document["board"] = nullptr;
    document["topology"] = nullptr;
    document["graph"] = Document::array();
    for (const auto& [first, second] : puzzle.graph().edges()) {
      document["graph"].push_back({first + 1, second + 1});
    }
  }
  document["metric"] = to_string(puzzle.metric());
  if (puzzle.goal().has_alike_tiles()) {
    document["alike"] = true;
  }
  document["goal"] = puzzle.format(puzzle.goal());
  document["blank"] = puzzle.cell_name(puzzle.goal().blank());
}

void add_counts(Document& document, const Puzzle& puzzle, const Census& census) {
  document["complete"] = census.complete();
  document["outcome"] = outcome_name(census.outcome);
  document["states"] = census.states();
  document["radius"] = value_or_null(census.radius());
  document["mean_distance"] = value_or_null(census.mean_distance());
  document["histogram"] = census.histogram;
  document["histogram_by_blank"] = census.by_blank;
  document["antipode_count"] = census.complete() ? Document(census.histogram.back()) : Document(nullptr);
  document["antipodes"] = Document::array();
  for (const Position& antipode : census.antipodes) {
    document["antipodes"].push_back(puzzle.format(antipode));
  }
}

void add_usage(Document& document, const Usage& usage) {
  document["kernel"] = usage.kernel;
  document["layout"] = usage.layout;
  document["threads"] = usage.threads;
  document["wall_seconds"] = usage.wall_seconds;
  document["cpu_seconds"] = usage.cpu_seconds;
  document["peak_disk_bytes"] = usage.peak_disk_bytes;
  document["peak_memory_bytes"] = usage.peak_memory_bytes;
}

}  // namespace

std::string to_json(const Puzzle& puzzle, const Census& census) {
  Document document{{"schema", json_schema}};
  add_puzzle(document, puzzle);
  add_counts(document, puzzle, census);
  add_usage(document, census.usage);
  return document.dump();
}

}  // namespace tilecensus
