#include <fmt/format.h>

#include "tilecensus/components.hpp"
#include "tilecensus/errors.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/job.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option method_option{"--method", "NAME",
                               "flood, blocks or group; default: the most exhaustive one that is quick"};
constexpr Option representatives_option{"--representatives", "N",
                                        "The most components to show a position of; default 10"};
constexpr std::size_t most_representatives = 1000;

std::string describe_method(const ComponentReport& report) {
  if (const auto& coverage = report.coverage) {
    return fmt::format("blocks: reached {} of {} blocks, and in each {} of its {} states",
                       format_count(coverage->blocks_reached), format_count(coverage->blocks),
                       format_count(coverage->group_order), format_count(coverage->states_per_block));
  }
  return report.method == ComponentMethod::flood
             ? "flood: every position was reached, in exactly one component"
             : "group: the order of the group of the blank's round trips";
}

std::string components_table(const Puzzle& puzzle, const ComponentReport& report) {
  const ExactCounts& exact = report.exact;
  Rows rows = {
      {"puzzle", to_string(puzzle)},
      {"positions", format_digits(exact.positions)},
      {"components", format_digits(exact.components)},
      {puzzle.goal().has_alike_tiles() ? "with the goal" : "size of each",
       format_digits(exact.component_size)},
      {"method", describe_method(report)},
      {"predicted", fmt::format("{} ({})", format_digits(exact.predicted_components), report.theory)},
      {"invariant", report.invariant.empty() ? "" : report.invariant + ", checked on every position"},
      {"verdict", report.disagreements.empty() ? "agrees with theory" : "DISAGREES with theory"}};
  for (const std::string& disagreement : report.disagreements) {
    rows.emplace_back("", disagreement);
  }
  std::string text = format_rows(16, rows);
  if (!report.representatives.empty()) {
    text += fmt::format("\ncomponent  representative ({} of {})\n",
                        format_count(report.representatives.size()), format_digits(exact.components));
  }
  for (std::size_t index = 0; index < report.representatives.size(); ++index) {
    text += fmt::format("{:>9}  {}", index + 1, puzzle.format(report.representatives[index]));
    if (index < report.representative_sizes.size()) {
      text += fmt::format("  {} positions", format_count(report.representative_sizes[index]));
    }
    if (index < report.tallies.size()) {
      const auto [even, odd] = report.tallies[index];
      text += fmt::format("  invariant even on {}, odd on {}", format_count(even), format_count(odd));
    }
    text += '\n';
  }
  return text;
}

/// Many JSON readers would round a number of more than 15 digits, so it stays a string.
Json json_count(const std::string& digits) {
  constexpr std::size_t most_exact_digits = 15;
  return digits.size() <= most_exact_digits ? Json(std::stoull(digits)) : Json(digits);
}

std::string components_json(const Puzzle& puzzle, const ComponentReport& report) {
  Json json = puzzle_fields(puzzle, {"schema", "board", "topology", "graph", "alike"});
  json["positions"] = json_count(report.exact.positions);
  json["components"] = json_count(report.exact.components);
  json["component_size"] = json_count(report.exact.component_size);
  json["method"] = to_string(report.method);
  json["predicted_components"] = json_count(report.exact.predicted_components);
  json["theory"] = report.theory;
  json["agrees"] = report.disagreements.empty();
  json["disagreements"] = report.disagreements;
  json["representatives"] = Json::array();
  for (const Position& position : report.representatives) {
    json["representatives"].push_back(puzzle.format(position));
  }
  if (puzzle.goal().has_alike_tiles()) {
    json["representative_sizes"] = report.representative_sizes;
  }
  if (!report.invariant.empty()) {
    json["invariant"] = {{"name", report.invariant}, {"even_and_odd", report.tallies}};
  }
  if (const auto& coverage = report.coverage) {
    json["coverage"] = {{"blocks", coverage->blocks},
                        {"states_per_block", coverage->states_per_block},
                        {"blocks_reached", coverage->blocks_reached},
                        {"moves_followed", coverage->moves_followed},
                        {"group_order", coverage->group_order}};
  }
  return on_one_line(json) + '\n';
}

ExitStatus run_components(const Arguments& arguments) {
  std::optional<SignalWatcher> watcher(arguments);
  const Puzzle puzzle = watcher->read_input(puzzle_from, arguments);
  const bool is_json = arguments.choice<Format>(format_option) == Format::json;
  ComponentOptions options;
  options.method = arguments.choice<ComponentMethod>(method_option).value_or(quick_method(puzzle));
  options.representative_limit = arguments.integer(representatives_option, 0, most_representatives)
                                     .value_or(options.representative_limit);
  Job job(arguments, puzzle, Purpose::flood, watcher->token());
  job.shows_progress = job.shows_progress && quick_method(puzzle) != ComponentMethod::flood;

  ComponentReport report;
  const auto count = [&](const SearchOptions& search) {
    options.search = search;
    report = count_components(puzzle, options);
  };
  if (options.method == ComponentMethod::flood) {
    try {
      job.search(count);
    } catch (const StoppedError&) {
      throw StoppedError(job.stop_message());
    }
  } else if (job.is_first_rank()) {
    job.options.cluster = Cluster();  // Only a flood is shared.
    count(job.options);
    for (const Option& option : {work_dir_option, disk_limit_option, kernel_option, compression_option}) {
      if (arguments.has(option)) {
        print_note(fmt::format("{} is only for --method flood, and the method was {}", option.name,
                               to_string(report.method)));
      }
    }
  }
  watcher.reset();  // A signal must end the wait for a slow reader.
  print(is_json ? components_json(puzzle, report) : components_table(puzzle, report));
  return report.disagreements.empty() ? ExitStatus::answered : ExitStatus::disagreement;
}

}  // namespace

Command components_command() {
  return {.name = "components",
          .summary = "Count the components of all positions, and compare with theory",
          .examples = {"tilecensus components 4x4", "tilecensus components 2x3 --topology mobius",
                       "tilecensus components 2x7 --method flood --memory 16G",
                       "tilecensus components --graph edges.txt --format json"},
          .options = joined(
              {puzzle_options(), {method_option, representatives_option, format_option}, job_options()}),
          .run = run_components,
          .shares_work = true};
}

}  // namespace tilecensus::tools
