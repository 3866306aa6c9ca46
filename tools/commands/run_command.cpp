#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/status.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/distinct_names.hpp"
#include "tools/commands/job.hpp"
#include "tools/commands/work_folder.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/out_folder.hpp"
#include "tools/output/result_json.hpp"
#include "tools/output/result_text.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option run_format_option{"--format", "NAME", "table (default), csv, json, bfile or oeis"};
constexpr Option out_option{"--out", "DIR",
                            "Also write JSON, CSV, a b-file, the antipodes and an SVG plot there"};
constexpr Option save_table_option{"--save-table", "FILE", "Also write the distance table, for solve"};

enum class RunFormat { table, csv, json, bfile, oeis };

RunFormat run_format_from(const Arguments& arguments) {
  return arguments.choice<RunFormat>(run_format_option, {{"table", RunFormat::table},
                                                         {"csv", RunFormat::csv},
                                                         {"json", RunFormat::json},
                                                         {"bfile", RunFormat::bfile},
                                                         {"oeis", RunFormat::oeis}});
}

/// A puzzle that is too large for the block engine has the plain one, which counts the first depths.
SearchOptions options_for(const Arguments& arguments, const Puzzle& puzzle) {
  SearchOptions options = search_options_from(arguments);
  if (arguments.has(save_table_option) && puzzle.cells() > max_cells) {
    throw InputError(fmt::format("the puzzle has {} cells, and --save-table takes up to {} cells",
                                 puzzle.cells(), max_cells));
  }
  if (!options.max_depth || (arguments.has(engine_option) && options.engine == Engine::block)) {
    require_searchable(puzzle);
  }
  if (!is_searchable(puzzle)) {
    options.engine = Engine::plain;
  }
  return options;
}

Job job_from(const Arguments& arguments, const Puzzle& puzzle) {
  if (arguments.has(save_table_option) && arguments.cluster().size() > 1) {
    throw InputError("--save-table cannot work across ranks: start one process");
  }
  return {.puzzle = puzzle,
          .options = options_for(arguments, puzzle),
          .command_line = arguments.command_line(),
          .notes = notes_from(arguments),
          .table = arguments.text(save_table_option),
          .force = arguments.has(force_option)};
}

/// Each blank cell is a search of its own.
std::vector<Job> jobs_for_each_blank(const Arguments& arguments, const std::optional<StoredPuzzle>& stored) {
  if (arguments.has(goal_option)) {
    throw InputError("give --goal or --blank, not both");
  }
  if (arguments.has(save_table_option)) {
    throw InputError("a table has one goal: give one --blank cell with --save-table");
  }
  if (const RunFormat format = run_format_from(arguments);
      format == RunFormat::bfile || format == RunFormat::oeis) {
    throw InputError(fmt::format("{} holds one histogram: give one --blank cell, or another --format",
                                 format == RunFormat::bfile ? "a b-file" : "a DATA line"));
  }
  const Puzzle board = stored ? stored->puzzle : board_from(arguments);
  std::vector<Job> jobs;
  for (const Cell blank : distinct_cells(board.graph())) {
    Job& job =
        jobs.emplace_back(job_from(arguments, board.with_goal(Position::ordered(board.cells(), blank))));
    for (std::filesystem::path& folder : job.options.work_dirs) {
      folder /= blank_folder_name(blank_name(job.puzzle));
    }
    job.notes.add(to_string(job.puzzle));
  }
  return jobs;
}

/// --disk-limit covers all blank cells, so each search gets what the others' folders leave of it.
void search_within_shared_limit(Job& job, std::span<const Job> jobs) {
  std::uint64_t held_bytes = 0;
  for (const Job& other : jobs) {
    if (job.options.disk_limit_bytes && &other != &job) {
      const auto& folders = other.options.work_dirs;
      const auto status = read_status(folders.empty() ? default_work_folder(other.puzzle) : folders.front());
      held_bytes += status ? status->progress.disk_bytes / status->ranks : 0;
    }
  }
  if (std::optional<std::uint64_t>& limit = job.options.disk_limit_bytes) {
    *limit -= std::min(held_bytes, *limit);
  }
  try {
    job.search();
  } catch (const OutOfSpaceError& error) {
    if (held_bytes == 0) {
      throw;
    }
    throw OutOfSpaceError(fmt::format("{} (the other blank cells hold {} of --disk-limit)", error.what(),
                                      format_size(held_bytes)));
  }
}

std::string format_result(const Result& result, RunFormat format, const Arguments& arguments) {
  switch (format) {
    case RunFormat::csv:
      return format_csv(result.census.histogram);
    case RunFormat::json:
      return format_json(result, arguments.command_line());
    case RunFormat::bfile:
      return format_bfile(result.census.histogram);
    case RunFormat::oeis:
      return format_oeis_data(result.census.histogram);
    case RunFormat::table:
      break;
  }
  return format_table(
      result, arguments.has(antipodes_option) ? result.census.antipodes.size() : usual_antipodes_shown);
}

std::string format_blanks(std::span<const Result> results, RunFormat format, const Arguments& arguments) {
  if (format == RunFormat::json) {
    return format_blanks_json(results, arguments.command_line());
  }
  return format == RunFormat::csv ? format_blanks_csv(results) : format_blanks_table(results);
}

void warn_if_data_line_is_cut(const std::vector<std::uint64_t>& histogram, Notes& notes) {
  if (const std::size_t terms = terms_in_oeis_data(histogram); terms < histogram.size()) {
    notes.warn(fmt::format("a DATA line has room for {} of the {} terms: --format bfile gives all", terms,
                           histogram.size()));
    notes.print();
  }
}

/// A work folder's result must stay that of its run.
void require_no_other_board(const std::filesystem::path& out, const Puzzle& puzzle) {
  const std::optional<RunStatus> status = is_own_file(out / log_file) ? read_status(out) : std::nullopt;
  if (status &&
      (status->puzzle.cells() != puzzle.cells() || status->puzzle.with_goal(puzzle.goal()) != puzzle)) {
    throw InputError(fmt::format("'{}' is the work folder of ({}): give another --out", out.string(),
                                 to_string(status->puzzle)));
  }
}

/// Nothing if this process writes no such folder.
std::unique_ptr<OutFolder> out_folder_from(const Arguments& arguments, std::span<Job> jobs,
                                           bool every_blank) {
  const std::optional<std::string> path = arguments.text(out_option);
  std::vector<std::string> subfolders;
  for (const Job& job : jobs) {
    require_distinct_names(job, path);
    if (every_blank) {
      job.check_file_names();
      subfolders.push_back(blank_folder_name(blank_name(job.puzzle)));
    }
  }
  if (!path || arguments.cluster().rank() != 0) {
    return nullptr;
  }
  require_no_other_board(*path, jobs.front().puzzle);
  auto out = std::make_unique<OutFolder>(*path, subfolders, arguments.command_line());
  for (const std::string& name : out->stray_subfolders()) {
    jobs.front().notes.warn(fmt::format("'{}/{}' holds the result of another run, and stays", *path, name));
  }
  return out;
}

/// Whatever was counted is printed and saved, even if some of that fails.
ExitStatus run_census(const Arguments& arguments) {
  const RunFormat format = run_format_from(arguments);
  const std::optional<StoredPuzzle> stored = stored_puzzle_from(arguments);
  const bool every_blank = stored ? stored->every_blank : arguments.word(blank_option) == "all";
  std::vector<Job> jobs =
      every_blank ? jobs_for_each_blank(arguments, stored)
                  : std::vector{job_from(arguments, stored ? stored->puzzle : puzzle_from(arguments))};
  if (stored && !every_blank) {
    jobs.front().found = stored->status;
    jobs.front().options.work_dirs = stored->folders;
  }
  const SignalWatcher watcher(time_limit_from(arguments));
  const std::unique_ptr<OutFolder> out = out_folder_from(arguments, jobs, every_blank);

  FirstFailure failure;
  std::vector<Result> results;
  const Job* unfinished = nullptr;
  for (Job& job : jobs) {
    job.options.stop = watcher.token();
    failure.attempt([&] { search_within_shared_limit(job, jobs); });
    if (!job.result && results.empty()) {
      failure.rethrow();
    }
    const Result& result = results.emplace_back(job.result.value_or(Result{job.puzzle, {}}));
    if (result.census.outcome == Outcome::stopped) {
      unfinished = &job;
      break;
    }
    if (out) {
      failure.attempt(
          [&] { out->write(result, every_blank ? blank_folder_name(blank_name(job.puzzle)) : ""); });
    }
    failure.attempt([&] { job.save_result(); });
  }
  if (out && every_blank && unfinished == nullptr) {
    failure.attempt([&] { out->write_blanks(results); });
  }
  failure.attempt([&] {
    print(every_blank ? format_blanks(results, format, arguments)
                      : format_result(results.front(), format, arguments));
    flush_output();
  });
  if (format == RunFormat::oeis) {
    warn_if_data_line_is_cut(results.front().census.histogram, jobs.front().notes);
  }
  failure.rethrow();
  if (unfinished != nullptr) {
    unfinished->print_resume_hint();
  }
  return unfinished != nullptr ? ExitStatus::resumable : ExitStatus::answered;
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Count the positions at each distance from the goal",
      .examples =
          {"tilecensus run 3x4",
           "tilecensus run 4x4 --max-depth 34 --work-dir /data/w --threads 8 --memory 6G --format csv",
           "tilecensus run --work-dir /data/w --max-depth 34    (resumes the puzzle that is there)",
           "tilecensus run 5x5 --max-depth 20    (past 18 cells, only the first depths)",
           "tilecensus run 3x3 --metric mtm --blank all    (each distinct cell, and the diameter)",
           "tilecensus run 2x5 --topology mobius --out mobius-2x5"},
      .options =
          joined({puzzle_options(), {run_format_option, out_option, save_table_option}, search_options()}),
      .run = run_census,
      .shares_work = true,
  };
}

}  // namespace tilecensus::tools
