#include <fmt/core.h>

#include <memory>
#include <optional>

#include "enumerator/puzzle/distinct_cells.hpp"
#include "enumerator/puzzle/text_lines.hpp"
#include "tilecensus/errors.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/job.hpp"
#include "tools/out_folder.hpp"
#include "tools/puzzle_options.hpp"
#include "tools/result_json.hpp"
#include "tools/result_text.hpp"
#include "tools/run_log.hpp"
#include "tools/search_options.hpp"
#include "tools/stop_watcher.hpp"
#include "tools/work_folder.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option run_format_option{"--format", "NAME", "table (default), csv, json or bfile"};
constexpr Option out_option{"--out", "DIR", "Also write JSON, CSV, the antipodes and an SVG plot there"};
constexpr Option save_table_option{"--save-table", "FILE", "Also write the distance table, for solve"};

enum class RunFormat { table, csv, json, bfile };

RunFormat run_format_from(const Arguments& arguments) {
  return arguments.choice<RunFormat>(run_format_option, {{"table", RunFormat::table},
                                                         {"csv", RunFormat::csv},
                                                         {"json", RunFormat::json},
                                                         {"bfile", RunFormat::bfile}});
}

std::optional<std::string> table_from(const Arguments& arguments) {
  std::optional<std::string> table = arguments.text(save_table_option);
  const std::filesystem::path name = std::filesystem::path(table.value_or("")).filename();
  if (OutFolder::writes(name) || name == log_file) {
    throw InputError(
        fmt::format("a run writes a '{}' of its own: give the table another name", name.string()));
  }
  return table;
}

Job job_from(const Arguments& arguments, const Puzzle& puzzle) {
  return {.puzzle = puzzle,
          .options = search_options_from(arguments),
          .peers = arguments.peers(),
          .command_line = arguments.command_line(),
          .quiet = arguments.has(quiet_option) || !arguments.peers()->leads(),
          .notes = {},
          .table = table_from(arguments),
          .force = arguments.has(force_option)};
}

/// Null if this process writes no such folder.
std::unique_ptr<OutFolder> out_folder_from(const Arguments& arguments, const std::string& subfolder = "") {
  const std::optional<std::string> path = arguments.text(out_option);
  if (!path || !arguments.peers()->leads()) {
    return nullptr;
  }
  const std::filesystem::path folder = *path;
  return std::make_unique<OutFolder>(subfolder.empty() ? folder : folder / subfolder);
}

Result carry_out_into(Job job, const std::unique_ptr<OutFolder>& out, const StopWatcher& watcher) {
  job.options.stop = watcher.token();
  Result result = carry_out(job);
  if (out && result.census.outcome != Outcome::stopped) {
    out->write(result, job.command_line);
  }
  return result;
}

std::string format_result(const Result& result, RunFormat format, const Arguments& arguments) {
  switch (format) {
    case RunFormat::csv:
      return format_csv(result.census);
    case RunFormat::json:
      return format_json(result, arguments.command_line());
    case RunFormat::bfile:
      return format_bfile(result.census);
    case RunFormat::table:
      break;
  }
  return format_table(
      result, arguments.has(antipodes_option) ? result.census.antipodes.size() : usual_antipodes_shown);
}

ExitStatus run_one_goal(const Arguments& arguments, RunFormat format) {
  const Job job = job_from(arguments, puzzle_from(arguments));
  const StopWatcher watcher(time_limit_from(arguments));
  const Result result = carry_out_into(job, out_folder_from(arguments), watcher);
  print(format_result(result, format, arguments));
  return result.census.outcome == Outcome::stopped ? ExitStatus::resumable : ExitStatus::answered;
}

/// Each blank cell is a search of its own, with its own subfolder in every folder that the user named.
std::vector<Job> jobs_for_each_blank(const Arguments& arguments) {
  const Puzzle board = board_from(arguments);
  std::vector<Job> jobs;
  for (const Cell blank : distinct_cells(board.graph())) {
    Job job = job_from(arguments, board.with_goal(Position::ordered(board.cells(), blank)));
    for (std::filesystem::path& folder : job.options.work_dirs) {
      folder /= blank_folder_name(job.puzzle);
    }
    job.notes.push_back(to_string(job.puzzle));
    jobs.push_back(std::move(job));
  }
  return jobs;
}

ExitStatus run_each_blank(const Arguments& arguments, RunFormat format) {
  if (arguments.has(goal_option)) {
    throw InputError("give --goal or --blank, not both");
  }
  if (arguments.has(save_table_option)) {
    throw InputError("a table has one goal: give one --blank cell with --save-table");
  }
  if (format == RunFormat::bfile) {
    throw InputError("a b-file holds one histogram: give one --blank cell, or another --format");
  }
  const std::vector<Job> jobs = jobs_for_each_blank(arguments);
  const StopWatcher watcher(time_limit_from(arguments));
  const std::unique_ptr<OutFolder> out = out_folder_from(arguments);
  // All are made first, so that no refusal comes after hours of work.
  std::vector<std::unique_ptr<OutFolder>> subfolders;
  subfolders.reserve(jobs.size());
  for (const Job& job : jobs) {
    subfolders.push_back(out_folder_from(arguments, blank_folder_name(job.puzzle)));
  }

  std::vector<Result> results;
  bool stopped = false;
  for (std::size_t index = 0; index < jobs.size() && !stopped; ++index) {
    results.push_back(carry_out_into(jobs[index], subfolders[index], watcher));
    stopped = results.back().census.outcome == Outcome::stopped;
  }

  if (out && !stopped) {
    out->write_blanks(results, arguments.command_line());
  }
  if (format == RunFormat::json) {
    print(format_blanks_json(results, arguments.command_line()));
  } else {
    print(format == RunFormat::csv ? format_blanks_csv(results) : format_blanks_table(results));
  }
  return stopped ? ExitStatus::resumable : ExitStatus::answered;
}

ExitStatus run_census(const Arguments& arguments) {
  const RunFormat format = run_format_from(arguments);
  if (lower_case(arguments.text(blank_option).value_or("")) == "all") {
    return run_each_blank(arguments, format);
  }
  return run_one_goal(arguments, format);
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Count the positions at each distance from the goal",
      .examples =
          {"tilecensus run 3x4",
           "tilecensus run 4x4 --max-depth 34 --work-dir /data/w --threads 8 --memory 6G --format csv",
           "tilecensus run 3x3 --metric mtm --blank all    (each distinct cell, and the diameter)",
           "tilecensus run 2x5 --topology mobius --out mobius-2x5"},
      .options =
          joined({puzzle_options(), {run_format_option, out_option, save_table_option}, search_options()}),
      .run = run_census,
      .shares_work = true,
  };
}

}  // namespace tilecensus::tools
