#include <fmt/format.h>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/json_values.hpp"
#include "tilecensus/plan.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/work_folder.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option plan_format_option{"--format", "NAME", "table (default) or json"};
constexpr Option ranks_option{"--ranks", "N", "Plan for N MPI ranks, each on a machine like this one"};
constexpr std::size_t most_planned_ranks = 65536;
constexpr Option plan_out_option{"--out", "DIR", "Accepted as for run; nothing is written"};

/// A plan, with what it is a plan of.
struct JobPlan : Plan {
  Puzzle puzzle;
  SearchOptions options;
  std::size_t ranks = 1;

  [[nodiscard]] std::string kernel() const { return to_string(resolve_kernel(options.kernel)); }
};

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

std::string format_disk_rates(const Plan& plan) {
  if (plan.growing_rate == 0) {
    return "not measured, so the time leaves the disk out";
  }
  return fmt::format("{}/s into new space, {}/s over old",
                     format_size(static_cast<std::uint64_t>(plan.growing_rate)),
                     format_size(static_cast<std::uint64_t>(plan.refilling_rate)));
}

std::string format_verdict(const DiskVerdict& verdict) {
  if (verdict.fits()) {
    return "it should fit";
  }
  const std::string doubt = verdict.may_fit()
                                ? fmt::format("it may need up to {}, and so may not fit",
                                              format_size(verdict.needed_bytes + verdict.margin_bytes))
                                : "it is not expected to fit";
  const std::string less =
      verdict.deepest_fit ? fmt::format(", but --max-depth {} should", *verdict.deepest_fit) : "";
  return fmt::format("{}{}; run would {}", doubt, less,
                     verdict.fits_free_space() ? "warn and start" : "refuse it");
}

/// Nothing in memory, or if neither the file system nor a limit gives a size.
std::optional<std::uint64_t> available_bytes(const Plan& plan) {
  return plan.verdict && plan.verdict->is_bounded ? std::optional(plan.verdict->available_bytes)
                                                  : std::nullopt;
}

std::string format_planned_disk(const JobPlan& plan) {
  if (!plan.verdict) {
    return "peak disk   none: the job stays in memory\n";
  }
  const std::optional<std::uint64_t> available = available_bytes(plan);
  const std::string reserve =
      plan.verdict->reserve_bytes == 0
          ? ""
          : fmt::format("reserve     {} more is left to others, unless --disk-limit is given\n",
                        format_size(plan.verdict->reserve_bytes));
  return fmt::format("peak disk   ~{}  (fast ~{}, small ~{}, smallest ~{})\n",
                     format_size(plan.chosen.peak_disk_bytes), format_size(plan.fast.peak_disk_bytes),
                     format_size(plan.small.peak_disk_bytes), format_size(plan.smallest.peak_disk_bytes)) +
         fmt::format("available   {} for '{}': {}\n", available ? format_size(*available) : "unknown",
                     plan.options.work_dirs.front().string(),
                     available ? format_verdict(*plan.verdict) : "its file system reports no size") +
         reserve + fmt::format("disk rate   {}\n", format_disk_rates(plan));
}

std::string format_plan_table(const JobPlan& plan) {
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
                      plan.threads, plan.kernel());
  return text + "\nFigures marked ~ are estimates: a projection from the depths that were counted.\n";
}

Json cost_document(const PlannedCost& cost) {
  return {{"peak_disk_bytes", cost.peak_disk_bytes}, {"wall_seconds", cost.seconds}};
}

Json estimates_document(const Plan& plan) {
  Json document = cost_document(plan.chosen);
  document["peak_memory_bytes"] = plan.memory_bytes;
  document["sent_bytes"] = plan.sent_bytes;
  document["fits"] = !plan.verdict || plan.verdict->fits();
  document["disk_margin_bytes"] = plan.verdict ? plan.verdict->margin_bytes : 0;
  document["deepest_fit"] = plan.verdict ? or_null(plan.verdict->deepest_fit) : Json(nullptr);
  document["fast"] = cost_document(plan.fast);
  document["small"] = cost_document(plan.small);
  document["smallest"] = cost_document(plan.smallest);
  return document;
}

std::string format_plan_json(const JobPlan& plan) {
  Json document = puzzle_fields(plan.puzzle, {"schema", "board", "topology", "graph", "metric", "goal"});
  document["component_states"] = plan.states;
  document["kernel"] = plan.kernel();
  document["threads"] = plan.threads;
  document["ranks"] = plan.ranks;
  document["work_dirs"] = plan.options.work_dirs;
  document["first_depth"] = plan.first_depth;
  document["available_bytes"] = or_null(available_bytes(plan));
  document["reserve_bytes"] = plan.verdict ? plan.verdict->reserve_bytes : 0;
  document["disk_bytes_per_second"] =
      plan.growing_rate > 0 ? Json{{"growing", plan.growing_rate}, {"refilling", plan.refilling_rate}}
                            : Json(nullptr);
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

ExitStatus show_plan(const Arguments& arguments) {
  const auto format = arguments.choice<std::string (*)(const JobPlan&)>(
      plan_format_option, {{"table", format_plan_table}, {"json", format_plan_json}});
  const std::optional<StoredPuzzle> stored = stored_puzzle_from(arguments);
  if (stored ? stored->every_blank : arguments.word(blank_option) == "all") {
    throw InputError("a plan is for one goal: give one --blank cell");
  }
  time_limit_from(arguments);  // It changes no estimate, but is checked as run checks it.
  const std::size_t ranks = arguments.integer(ranks_option, 1, most_planned_ranks).value_or(1);
  const Puzzle puzzle = stored ? stored->puzzle : puzzle_from(arguments);
  require_searchable(puzzle);
  SearchOptions options = search_options_from(arguments);
  const Fallback fallback{default_work_folder(puzzle), [&] { return suits_memory(puzzle, options); }};
  if (options.work_dirs.empty() && !fallback.starts_in_memory()) {
    options.work_dirs = {fallback.folder};
  }
  print(format({make_plan(puzzle, options, ranks), puzzle, options, ranks}));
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
