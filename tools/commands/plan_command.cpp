#include <fmt/format.h>

#include <algorithm>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/plan.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/job.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option ranks_option{"--ranks", "N", "Plan for N MPI ranks, each on a machine like this one"};
constexpr Option planned_depths_option{"--depths", "", "Also print the estimates for each depth"};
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
      fmt::format(row, "depth", "states", "~size fast", "~size small", "~size smallest", "~time");
  for (std::size_t index = 0; index < plan.depths.size(); ++index) {
    const PlannedDepth& depth = plan.depths[index];
    text +=
        fmt::format(row, index, depth.counted ? format_count(depth.states) : format_estimate(depth.states),
                    format_size(depth.fast_bytes), format_size(depth.small_bytes),
                    format_size(depth.smallest_bytes), format_duration(depth.seconds));
  }
  return text;
}

std::string format_verdict(const DiskVerdict& verdict) {
  if (!verdict.is_bounded) {
    return "its file system reports no size";
  }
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

/// One figure, for the chosen compression and for each other.
template <typename Figure>
std::string format_costs(const Plan& plan, Figure PlannedCost::*figure, const auto& show) {
  return fmt::format("~{}  (fast ~{}, small ~{}, smallest ~{})", show(plan.chosen.*figure),
                     show(plan.fast.*figure), show(plan.small.*figure), show(plan.smallest.*figure));
}

Rows disk_rows(const Job& job, const Plan& plan) {
  if (!plan.verdict) {
    return {{"peak disk", "none: the job stays in memory"}};
  }
  const DiskVerdict& verdict = *plan.verdict;
  const std::string available = verdict.is_bounded ? format_size(verdict.available_bytes) : "unknown";
  const std::string reserve =
      format_size(verdict.reserve_bytes) + " more is left to others, unless --disk-limit is given";
  const std::string rates = fmt::format("{}/s into new space, {}/s over old",
                                        format_size(static_cast<std::uint64_t>(plan.growing_rate)),
                                        format_size(static_cast<std::uint64_t>(plan.refilling_rate)));
  return {{"peak disk", format_costs(plan, &PlannedCost::peak_disk_bytes, format_size)},
          {"available", fmt::format("{} for '{}': {}", available, job.folders().front().string(),
                                    format_verdict(verdict))},
          {"reserve", verdict.reserve_bytes > 0 ? reserve : ""},
          {"disk rate", plan.growing_rate > 0 ? rates : "not measured, so the time leaves the disk out"}};
}

std::string format_plan_table(const Job& job, const Plan& plan, std::size_t ranks) {
  Rows rows = {{"puzzle", to_string(job.puzzle)},
               {"states", format_count(plan.states) + " can reach the goal"}};
  if (plan.first_depth > 0) {
    rows.emplace_back("resumes",
                      fmt::format("at depth {}; the figures below are for the rest", plan.first_depth));
  }
  if (ranks > 1) {
    rows.emplace_back(
        "ranks",
        fmt::format("{}, each on a machine like this; traffic, disk and memory are per rank", ranks));
    rows.emplace_back("traffic",
                      fmt::format("~{} sent, and about as much received", format_size(plan.sent_bytes)));
  }
  std::ranges::copy(disk_rows(job, plan), std::back_inserter(rows));
  rows.emplace_back("memory", "~" + format_size(plan.memory_bytes));
  rows.emplace_back("time", fmt::format("{}; threads: {}, kernel: {}",
                                        format_costs(plan, &PlannedCost::seconds, format_duration),
                                        plan.threads, to_string(resolve_kernel(job.options.kernel))));
  return fmt::format("{}\nFigures marked ~ are estimates: a projection from the depths that were counted.\n",
                     format_rows(12, rows));
}

Json cost_document(const PlannedCost& cost) {
  return {{"peak_disk_bytes", cost.peak_disk_bytes}, {"wall_seconds", cost.seconds}};
}

std::string format_plan_json(const Job& job, const Plan& plan, std::size_t ranks) {
  const DiskVerdict verdict = plan.verdict.value_or(DiskVerdict{.is_bounded = false});
  Json document = puzzle_fields(job.puzzle, {"schema", "board", "topology", "graph", "metric", "goal"});
  document["component_states"] = plan.states;
  document["kernel"] = to_string(resolve_kernel(job.options.kernel));
  document["threads"] = plan.threads;
  document["ranks"] = ranks;
  document["work_dirs"] = job.options.work_dirs;
  document["first_depth"] = plan.first_depth;
  document["available_bytes"] = verdict.is_bounded ? Json(verdict.available_bytes) : Json(nullptr);
  document["reserve_bytes"] = verdict.reserve_bytes;
  document["disk_bytes_per_second"] =
      plan.growing_rate > 0 ? Json{{"growing", plan.growing_rate}, {"refilling", plan.refilling_rate}}
                            : Json(nullptr);
  document["estimates"] = cost_document(plan.chosen);
  document["estimates"].update({{"peak_memory_bytes", plan.memory_bytes},
                                {"sent_bytes", plan.sent_bytes},
                                {"fits", verdict.fits()},
                                {"disk_margin_bytes", verdict.margin_bytes},
                                {"deepest_fit", or_null(verdict.deepest_fit)},
                                {"fast", cost_document(plan.fast)},
                                {"small", cost_document(plan.small)},
                                {"smallest", cost_document(plan.smallest)}});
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
  const bool is_json = arguments.choice<Format>(format_option) == Format::json;
  const std::optional<StoredPuzzle> stored = stored_puzzle_from(arguments);
  if (stored ? stored->every_blank : arguments.word(blank_option) == "all") {
    throw InputError("a plan is for one goal: give one --blank cell");
  }
  time_limit_from(arguments);  // It changes no estimate, but is checked as run checks it.
  const std::size_t ranks = arguments.integer(ranks_option, 1, most_planned_ranks).value_or(1);
  Job job(arguments, stored ? stored->status.puzzle : puzzle_from(arguments), Purpose::run);
  require_searchable(job.puzzle);
  const Fallback fallback{job.default_folder(), [&] { return suits_memory(job.puzzle, job.options); }};
  if (job.options.work_dirs.empty() && !fallback.starts_in_memory()) {
    job.options.work_dirs = {fallback.folder};
  }
  job.options.other_disk_bytes = job.log_and_result_bytes();
  const Plan plan = make_plan(job.puzzle, job.options, ranks);
  if (!is_json && arguments.has(planned_depths_option)) {
    print(format_planned_depths(plan) + '\n');
  }
  print(is_json ? format_plan_json(job, plan, ranks) : format_plan_table(job, plan, ranks));
  return ExitStatus::answered;
}

}  // namespace

Command plan_command() {
  return {
      .name = "plan",
      .summary = "Estimate the disk, memory and time of a run on this machine",
      .examples = {"tilecensus plan 3x5",
                   "tilecensus plan 4x4 --max-depth 40 --work-dir /data/w --format json"},
      .options = joined({puzzle_options(),
                         {format_option, planned_depths_option, plan_out_option, ranks_option},
                         search_options()}),
      .run = show_plan,
  };
}

}  // namespace tilecensus::tools
