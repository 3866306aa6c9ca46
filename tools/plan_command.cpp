#include <fmt/core.h>

#include "enumerator/puzzle/text_lines.hpp"
#include "tilecensus/errors.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/plan.hpp"
#include "tools/puzzle_options.hpp"
#include "tools/quantities.hpp"
#include "tools/result_json.hpp"
#include "tools/search_options.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option plan_format_option{"--format", "NAME", "table (default) or json"};
constexpr Option ranks_option{"--ranks", "N", "Plan for N MPI ranks, each on a machine like this one"};
constexpr std::size_t most_planned_ranks = 65536;
constexpr Option plan_out_option{"--out", "DIR", "Accepted as for run; nothing is written"};

/// Three digits, since an estimate has no more.
std::string format_estimate(std::uint64_t count) {
  constexpr std::uint64_t most_digits = 1000;
  std::uint64_t unit = 1;
  while (count / unit >= most_digits) {
    unit *= 10;
  }
  return "~" + format_count((count + unit / 2) / unit * unit);
}

std::string format_planned_depths(const Plan& plan) {
  constexpr std::string_view row = "{:>5}  {:>18}  {:>11}  {:>11}  {:>14}  {:>7}\n";
  std::string text =
      fmt::format(row, "depth", "states", "~ball fast", "~ball small", "~ball smallest", "~time");
  for (std::size_t index = 0; index < plan.depths.size(); ++index) {
    const PlannedDepth& depth = plan.depths[index];
    text +=
        fmt::format(row, index, depth.counted ? format_count(depth.states) : format_estimate(depth.states),
                    format_size(depth.fast_bytes), format_size(depth.small_bytes),
                    format_size(depth.smallest_bytes), format_duration(depth.seconds));
  }
  return text;
}

std::string format_disk_rates(const std::optional<DiskRates>& rates) {
  if (!rates) {
    return "not measured, so the time leaves the disk out";
  }
  return fmt::format("{}/s into new space, {}/s over old",
                     format_size(static_cast<std::uint64_t>(rates->growing)),
                     format_size(static_cast<std::uint64_t>(rates->refilling)));
}

std::string format_verdict(const DiskVerdict& verdict) {
  if (verdict.fits()) {
    return "it should fit";
  }
  const std::string less =
      verdict.deepest_fit ? fmt::format(", but --max-depth {} is", *verdict.deepest_fit) : "";
  return fmt::format("it is not expected to fit{}; run would {}", less,
                     verdict.fits_free_space() ? "warn and start" : "refuse it");
}

std::string format_planned_disk(const Plan& plan) {
  if (!plan.verdict) {
    return "peak disk   none: the job stays in memory\n";
  }
  return fmt::format("peak disk   ~{}  (fast ~{}, small ~{}, smallest ~{})\n",
                     format_size(plan.chosen.peak_disk_bytes), format_size(plan.fast.peak_disk_bytes),
                     format_size(plan.small.peak_disk_bytes), format_size(plan.smallest.peak_disk_bytes)) +
         fmt::format("available   {} for '{}': {}\n", format_size(plan.verdict->available_bytes),
                     plan.work_dirs.front().string(), format_verdict(*plan.verdict)) +
         fmt::format("disk rate   {}\n", format_disk_rates(plan.disk_rates));
}

std::string format_plan_table(const Plan& plan) {
  std::string text = format_planned_depths(plan);
  text += fmt::format("\npuzzle      {}\n", to_string(plan.puzzle));
  text += fmt::format("states      {} can reach the goal\n", format_count(plan.states));
  if (plan.first_depth > 0) {
    text += fmt::format("resumes     at depth {}; the figures below are for the rest\n", plan.first_depth);
  }
  if (plan.ranks > 1) {
    text += fmt::format(
        "ranks       {}, each on a machine like this; traffic, disk and memory are per rank\n", plan.ranks);
    text += fmt::format("traffic     ~{} sent, and about as much received\n", format_size(plan.sent_bytes));
  }
  text += format_planned_disk(plan);
  text += fmt::format("memory      ~{}\n", format_size(plan.memory_bytes));
  text += fmt::format("time        ~{}  (fast ~{}, small ~{}, smallest ~{}); threads: {}, kernel: {}\n",
                      format_duration(plan.chosen.seconds), format_duration(plan.fast.seconds),
                      format_duration(plan.small.seconds), format_duration(plan.smallest.seconds),
                      plan.threads, plan.kernel);
  return text + "\nFigures marked ~ are estimates.\n";
}

ExitStatus show_plan(const Arguments& arguments) {
  const auto format = arguments.choice<std::string (*)(const Plan&)>(
      plan_format_option, {{"table", format_plan_table}, {"json", format_plan_json}});
  if (lower_case(arguments.text(blank_option).value_or("")) == "all") {
    throw InputError("a plan is for one goal: give one --blank cell");
  }
  time_limit_from(arguments);  // It changes no estimate, but is checked as run checks it.
  const std::size_t ranks = arguments.integer(ranks_option, 1, most_planned_ranks).value_or(1);
  print(format(make_plan(puzzle_from(arguments), search_options_from(arguments), ranks)));
  return ExitStatus::answered;
}

}  // namespace

Command plan_command() {
  return {
      .name = "plan",
      .summary = "Estimate the disk, memory and time of a run on this machine",
      .examples = {"tilecensus plan 3x5",
                   "tilecensus plan 4x4 --max-depth 40 --work-dir /data/w --format json"},
      .options =
          joined({puzzle_options(), {plan_format_option, plan_out_option, ranks_option}, search_options()}),
      .run = show_plan,
  };
}

}  // namespace tilecensus::tools
