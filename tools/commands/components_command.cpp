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
constexpr Option components_format_option{"--format", "NAME", "table (default) or json"};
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
  std::string text;
  const auto add_line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:<16}{}\n", label, value);
  };
  add_line("puzzle", to_string(puzzle));
  add_line("positions", format_digits(report.exact.positions));
  add_line("components", format_digits(report.exact.components));
  add_line(puzzle.goal().has_alike_tiles() ? "with the goal" : "size of each",
           format_digits(report.exact.component_size));
  add_line("method", describe_method(report));
  add_line("predicted",
           fmt::format("{} ({})", format_digits(report.exact.predicted_components), report.theory));
  if (!report.invariant.empty()) {
    add_line("invariant", report.invariant + ", checked on every position");
  }
  add_line("verdict", report.disagreements.empty() ? "agrees with theory" : "DISAGREES with theory");
  for (const std::string& disagreement : report.disagreements) {
    add_line("", disagreement);
  }
  if (!report.representatives.empty()) {
    text += fmt::format("\ncomponent  representative ({} of {})\n",
                        format_count(report.representatives.size()), format_digits(report.exact.components));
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

ComponentOptions component_options_from(const Arguments& arguments, const Puzzle& puzzle) {
  const auto named = arguments.choice<ComponentMethod>(method_option, {{"flood", ComponentMethod::flood},
                                                                       {"blocks", ComponentMethod::blocks},
                                                                       {"group", ComponentMethod::group}});
  ComponentOptions options;
  options.method = arguments.has(method_option) ? named : quick_method(puzzle);
  options.representative_limit = arguments.integer(representatives_option, 0, most_representatives)
                                     .value_or(options.representative_limit);
  return options;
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
  std::optional<SignalWatcher> watcher(std::in_place, time_limit_from(arguments));
  const Puzzle puzzle = watcher->read_input([&] { return puzzle_from(arguments); });
  const auto render = arguments.choice<decltype(&components_table)>(
      components_format_option, {{"table", components_table}, {"json", components_json}});
  ComponentOptions options = component_options_from(arguments, puzzle);
  Job job(arguments, puzzle, Purpose::flood);
  job.shows_progress = job.shows_progress && quick_method(puzzle) != ComponentMethod::flood;
  job.options.stop = watcher->token();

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
  print(render(puzzle, report));
  return report.disagreements.empty() ? ExitStatus::answered : ExitStatus::disagreement;
}

}  // namespace

Command components_command() {
  return {.name = "components",
          .summary = "Count the components of all positions, and compare with theory",
          .examples = {"tilecensus components 4x4", "tilecensus components 2x3 --topology mobius",
                       "tilecensus components 2x7 --method flood --memory 16G",
                       "tilecensus components --graph edges.txt --format json"},
          .options = joined({puzzle_options(),
                             {method_option, representatives_option, components_format_option},
                             job_options()}),
          .run = run_components,
          .shares_work = true};
}

}  // namespace tilecensus::tools
