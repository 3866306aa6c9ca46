#include "tools/result_json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "tilecensus/rank.hpp"
#include "tools/version.hpp"

namespace tilecensus::tools {
namespace {

using Document = nlohmann::ordered_json;

template <typename Value>
Document value_or_null(const std::optional<Value>& value) {
  return value ? Document(*value) : Document(nullptr);
}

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

Document edges_from_one(const Graph& graph) {
  Document edges = Document::array();
  for (const auto& [first, second] : graph.edges()) {
    edges.push_back({first + 1, second + 1});
  }
  return edges;
}

Document positions_as_text(const std::vector<Position>& positions, const Puzzle& puzzle) {
  Document texts = Document::array();
  for (const Position& position : positions) {
    texts.push_back(puzzle.format(position));
  }
  return texts;
}

Document board_document(const Puzzle& puzzle) {
  Document document;
  document["schema"] = result_schema;
  if (const auto shape = puzzle.shape()) {
    document["board"] = to_string(*shape);
    document["topology"] = to_string(puzzle.topology());
  } else {
    document["board"] = nullptr;
    document["topology"] = nullptr;
    document["graph"] = edges_from_one(puzzle.graph());
  }
  return document;
}

Document board_and_metric_document(const Puzzle& puzzle) {
  Document document = board_document(puzzle);
  document["metric"] = to_string(puzzle.metric());
  return document;
}

void add_counts(Document& document, const Puzzle& puzzle, const Census& census) {
  document["complete"] = census.complete();
  document["outcome"] = outcome_name(census.outcome);
  document["states"] = census.states();
  document["radius"] = value_or_null(census.radius());
  document["mean_distance"] = value_or_null(mean_distance(census));
  document["histogram"] = census.histogram;
  document["histogram_by_blank"] = census.by_blank;
  document["antipode_count"] = census.complete() ? Document(census.histogram.back()) : Document(nullptr);
  document["antipodes"] = positions_as_text(census.antipodes, puzzle);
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

void add_provenance(Document& document, const std::string& command_line) {
  document["program"] = program_name;
  document["version"] = release();
  document["commit"] = commit();
  document["command"] = command_line;
  document["cpu"] = value_or_null(cpu_model());
}

Document census_document(const Puzzle& puzzle, const Census& census) {
  Document document = board_and_metric_document(puzzle);
  document["goal"] = puzzle.format(puzzle.goal());
  document["blank"] = blank_name(puzzle);
  add_counts(document, puzzle, census);
  add_usage(document, census.usage);
  return document;
}

Document depth_document(const DepthReport& report) {
  Document document;
  document["depth"] = report.depth;
  document["states"] = report.states;
  document["wall_seconds"] = report.wall_seconds;
  document["serial_seconds"] = report.serial_seconds;
  document["kernel_seconds"] = report.kernel_seconds;
  document["codec_seconds"] = report.codec_seconds;
  document["io_seconds"] = report.io_seconds;
  document["ball_bytes"] = report.ball_bytes;
  document["packed_bytes"] = report.packed_bytes;
  document["decoded_bytes"] = report.decoded_bytes;
  document["tasks"] = report.tasks;
  return document;
}

Document cost_document(const PlannedCost& cost) {
  return {{"peak_disk_bytes", cost.peak_disk_bytes}, {"wall_seconds", cost.seconds}};
}

Document estimates_document(const Plan& plan) {
  Document document = cost_document(plan.chosen);
  document["peak_memory_bytes"] = plan.memory_bytes;
  document["sent_bytes"] = plan.sent_bytes;
  document["fits"] = !plan.verdict || plan.verdict->fits();
  document["deepest_fit"] = plan.verdict ? value_or_null(plan.verdict->deepest_fit) : Document(nullptr);
  document["fast"] = cost_document(plan.fast);
  document["small"] = cost_document(plan.small);
  document["smallest"] = cost_document(plan.smallest);
  return document;
}

/// A line for each field. A command line need not be UTF-8, so stray bytes are replaced.
std::string field_per_line(const Document& document) {
  std::string text;
  for (const auto& [name, value] : document.items()) {
    text += fmt::format("{}\n  \"{}\": {}", text.empty() ? "{" : ",", name,
                        value.dump(-1, ' ', false, Document::error_handler_t::replace));
  }
  return text + "\n}\n";
}

}  // namespace

std::string format_json(const Result& result, const std::string& command_line) {
  Document document = census_document(result.puzzle, result.census);
  add_provenance(document, command_line);
  return field_per_line(document);
}

std::string format_blanks_json(std::span<const Result> results, const std::string& command_line) {
  const auto diameter = largest_radius(results);
  Document document = board_and_metric_document(results.front().puzzle);
  document["complete"] = diameter.has_value();
  document["diameter"] = value_or_null(diameter);
  for (const auto& [puzzle, census] : results) {
    document["runs"].push_back(census_document(puzzle, census));
  }
  add_provenance(document, command_line);
  return field_per_line(document);
}

std::string format_status_json(const RunStatus& status) {
  Document document = census_document(status.puzzle, status.census);
  document["live"] = status.live;
  document["ranks"] = status.ranks;
  document["depth"] = status.progress.depth;
  document["share_done"] = status.progress.share_done;
  document["states_per_second"] = status.progress.states_per_second;
  document["disk_bytes"] = status.progress.disk_bytes;
  document["seconds_left"] = value_or_null(status.progress.seconds_left);
  document["depths"] = Document::array();
  for (const DepthReport& report : status.depths) {
    document["depths"].push_back(depth_document(report));
  }
  return field_per_line(document);
}

std::string format_plan_json(const Plan& plan) {
  Document document = board_and_metric_document(plan.puzzle);
  document["goal"] = plan.puzzle.format(plan.puzzle.goal());
  document["component_states"] = plan.states;
  document["kernel"] = plan.kernel;
  document["threads"] = plan.threads;
  document["ranks"] = plan.ranks;
  document["work_dirs"] = plan.work_dirs;
  document["first_depth"] = plan.first_depth;
  document["available_bytes"] = plan.verdict ? Document(plan.verdict->available_bytes) : Document(nullptr);
  document["disk_bytes_per_second"] = plan.disk_rates ? Document{{"growing", plan.disk_rates->growing},
                                                                 {"refilling", plan.disk_rates->refilling}}
                                                      : Document(nullptr);
  document["estimates"] = estimates_document(plan);
  for (const PlannedDepth& depth : plan.depths) {
    document["estimated_depths"].push_back({{"states", depth.states},
                                            {"counted", depth.counted},
                                            {"fast_bytes", depth.fast_bytes},
                                            {"small_bytes", depth.small_bytes},
                                            {"smallest_bytes", depth.smallest_bytes},
                                            {"wall_seconds", depth.seconds}});
  }
  return field_per_line(document);
}

std::string format_components_json(const Puzzle& puzzle, const Theory& theory,
                                   const ComponentReport& report) {
  Document document = board_document(puzzle);
  document["positions"] = factorial(puzzle.cells());
  document["components"] = report.components;
  document["component_size"] = report.component_size;
  document["method"] = to_string(report.method);
  document["predicted_components"] = theory.prediction.components;
  document["theory"] = theory.prediction.reason;
  document["agrees"] = report.disagreements.empty();
  document["disagreements"] = report.disagreements;
  document["representatives"] = positions_as_text(report.representatives, puzzle);
  if (theory.invariant && !report.tallies.empty()) {
    document["invariant"] = {{"name", theory.invariant->name}, {"even_and_odd", report.tallies}};
  }
  if (const auto& coverage = report.coverage) {
    document["coverage"] = {{"blocks", coverage->blocks},
                            {"states_per_block", coverage->states_per_block},
                            {"blocks_reached", coverage->blocks_reached},
                            {"moves_followed", coverage->moves_followed},
                            {"group_order", coverage->group_order}};
  }
  return document.dump() + '\n';
}

}  // namespace tilecensus::tools
