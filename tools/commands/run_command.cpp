#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <optional>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/run_job.hpp"
#include "tools/commands/work_folder.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/out_folder.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/result_text.hpp"
#include "tools/output/run_log.hpp"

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

RunJob job_from(const Arguments& arguments, const Puzzle& puzzle) {
  RunJob job{Job(arguments, puzzle, Purpose::run), arguments.command_line(),
             arguments.text(save_table_option)};
  job.options.out_dir = arguments.text(out_option);
  if (job.table && arguments.cluster().size() > 1) {
    throw InputError("--save-table cannot work across ranks: start one process");
  }
  if (job.table && puzzle.cells() > max_cells) {
    throw InputError(fmt::format("the puzzle has {} cells, and --save-table takes up to {} cells",
                                 puzzle.cells(), max_cells));
  }
  // A puzzle that is too large for the block engine has the plain one, which counts the first depths.
  if (!job.options.max_depth || (arguments.has(engine_option) && job.options.engine == Engine::block)) {
    require_searchable(puzzle);
  }
  if (!is_searchable(puzzle)) {
    job.options.engine = Engine::plain;
  }
  return job;
}

/// Each blank cell is a search of its own.
std::vector<RunJob> jobs_for_each_blank(const Arguments& arguments,
                                        const std::optional<StoredPuzzle>& stored) {
  refuse_both(arguments, goal_option, blank_option);
  if (arguments.has(save_table_option)) {
    throw InputError("a table has one goal: give one --blank cell with --save-table");
  }
  if (const RunFormat format = run_format_from(arguments);
      format == RunFormat::bfile || format == RunFormat::oeis) {
    throw InputError(fmt::format("{} holds one histogram: give one --blank cell, or another --format",
                                 format == RunFormat::bfile ? "a b-file" : "a DATA line"));
  }
  const Puzzle board = stored ? stored->puzzle : board_from(arguments);
  std::vector<RunJob> jobs;
  for (const Cell blank : distinct_cells(board.graph())) {
    RunJob& job =
        jobs.emplace_back(job_from(arguments, board.with_goal(Position::ordered(board.cells(), blank))));
    for (std::filesystem::path& folder : job.options.work_dirs) {
      folder /= blank_folder_name(job.puzzle);
    }
    job.note(to_string(job.puzzle));
  }
  return jobs;
}

/// The other blank cells count against the disk limit too.
void count_beside_others(RunJob& job, std::span<const RunJob> jobs) {
  for (const RunJob& other : jobs) {
    if (&other != &job) {
      const auto& folders = other.options.work_dirs;
      const auto status = read_status(folders.empty() ? other.default_folder() : folders.front());
      job.options.other_disk_bytes += status ? status->progress.disk_bytes / status->ranks : 0;
    }
  }
  try {
    job.count_positions();
  } catch (const OutOfSpaceError& error) {
    if (job.options.other_disk_bytes == 0) {
      throw;
    }
    throw OutOfSpaceError(fmt::format("{} (the other blank cells hold {})", error.what(),
                                      format_size(job.options.other_disk_bytes)));
  }
}

/// Passes on to all jobs what the first stored run remembers, unless it is given again.
void keep_earlier_options(std::span<RunJob> jobs) {
  const auto resumed = std::ranges::find_if(jobs, [](const RunJob& job) { return job.found.has_value(); });
  if (resumed == jobs.end() || !resumed->found) {
    return;
  }
  const RunStatus& earlier = *resumed->found;
  if (earlier.disk_limit_bytes && !resumed->options.disk_limit_bytes) {
    resumed->note(
        fmt::format("this run keeps its --disk-limit of {}", format_size(*earlier.disk_limit_bytes)));
  }
  for (RunJob& job : jobs) {
    if (!job.found && !job.options.disk_limit_bytes) {
      job.options.disk_limit_bytes = earlier.disk_limit_bytes;
    }
    job.options.out_dir = job.options.out_dir ? job.options.out_dir : earlier.out_dir;
  }
}

/// A work folder's result must stay that of its run.
void require_no_other_board(const std::filesystem::path& out, const Puzzle& puzzle) {
  const std::optional<RunStatus> status = is_own_log(out / log_file) ? read_status(out) : std::nullopt;
  if (status &&
      (status->puzzle.cells() != puzzle.cells() || status->puzzle.with_goal(puzzle.goal()) != puzzle)) {
    throw InputError(fmt::format("'{}' is the work folder of ({}): give another --out", out.string(),
                                 to_string(status->puzzle)));
  }
}

/// Keeps the first failure of several steps, none of which may be lost for the sake of another.
class FirstFailure {
 public:
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception&) {
      failure_ = failure_ ? failure_ : std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  std::exception_ptr failure_;
};

/// The searches of one command. Whatever they count is saved and printed, even if some of that fails.
class Run {
 public:
  explicit Run(const Arguments& arguments) : arguments_(arguments), format_(run_format_from(arguments)) {
    const std::optional<StoredPuzzle> stored = stored_puzzle_from(arguments);
    every_blank_ = stored ? stored->every_blank : arguments.word(blank_option) == "all";
    jobs_ = every_blank_ ? jobs_for_each_blank(arguments, stored)
                         : std::vector{job_from(arguments, stored ? stored->puzzle : puzzle_from(arguments))};
    if (stored && !every_blank_) {
      jobs_.front().found = stored->status;
      jobs_.front().options.work_dirs = stored->folders;
    }
  }

  ExitStatus carry_out() {
    {
      // It ends before the printing, so that a signal can end the wait for a slow reader.
      const SignalWatcher watcher(time_limit_from(arguments_));
      prepare();
      search(watcher.token());
      failure_.attempt([&] { write_out_folder(); });
    }
    failure_.attempt([&] { print_results(); });
    failure_.rethrow();
    if (stop_message_ && jobs_.front().is_first_rank()) {
      print_note(*stop_message_);
    }
    return stop_message_ ? ExitStatus::resumable : ExitStatus::answered;
  }

 private:
  void prepare() {
    std::vector<std::string> subfolders;
    for (RunJob& job : jobs_) {
      job.require_distinct_names();
      job.look_into_folders();
      subfolders.push_back(blank_folder_name(job.puzzle));
    }
    keep_earlier_options(jobs_);
    RunJob& first = jobs_.front();
    const std::optional<std::filesystem::path>& out = first.options.out_dir;
    if (!out || !first.is_first_rank()) {
      return;
    }
    try {
      require_no_other_board(*out, first.puzzle);
      const OutFolder folder{*out, every_blank_ ? subfolders : std::vector<std::string>(),
                             first.command_line};
      folder.require_writable();
      out_ = folder;
    } catch (const InputError& error) {
      if (arguments_.has(out_option)) {
        throw;
      }
      first.warn(fmt::format("the earlier --out is left alone: {}", error.what()));
      return;
    }
    if (!arguments_.has(out_option)) {
      first.note(fmt::format("this run keeps its --out '{}'", out->string()));
    }
    for (const std::filesystem::path& folder : out_->other_subfolders(/*of_earlier_result=*/false)) {
      first.warn(fmt::format("'{}' holds the result of another run, and stays", folder.string()));
    }
  }

  void search(const std::stop_token& stop) {
    for (RunJob& job : jobs_) {
      job.options.stop = stop;
      failure_.attempt([&] { count_beside_others(job, jobs_); });
      if (!job.result && results_.empty()) {
        failure_.rethrow();
      }
      const Result& result = results_.emplace_back(job.result.value_or(Result{job.puzzle, {}}));
      if (result.census.outcome == Outcome::stopped) {
        stop_message_ = job.stop_message();
        return;
      }
      failure_.attempt([&] { job.save_result(); });
    }
  }

  /// Only a search that has ended, and was given the folder just now, replaces whatever result is there.
  void write_out_folder() {
    const bool can_resume = !jobs_[results_.size() - 1].options.work_dirs.empty();
    if (!out_ || (stop_message_ && can_resume) || results_.front().census.histogram.empty()) {
      return;
    }
    if (!stop_message_ && arguments_.has(out_option)) {
      out_->replace(results_);
      return;
    }
    const std::filesystem::path folder = out_->add(results_);
    if (stop_message_) {
      stop_message_ =
          fmt::format("stopped; this search keeps no checkpoint, but '{}' has the depths that it finished",
                      folder.string());
    } else if (folder != jobs_.front().options.out_dir) {
      print_note(fmt::format("--out now holds another puzzle, so the result is in '{}'", folder.string()));
    }
  }

  [[nodiscard]] std::string format_results() const {
    const Result& result = results_.front();
    const std::string command_line = arguments_.command_line();
    switch (format_) {
      case RunFormat::csv:
        return every_blank_ ? format_blanks_csv(results_) : format_csv(result.census.histogram);
      case RunFormat::json:
        return field_per_line(every_blank_ ? blanks_json(results_, command_line)
                                           : result_json(result, command_line));
      case RunFormat::bfile:
        return format_bfile(result.census.histogram);
      case RunFormat::oeis:
        return format_oeis_data(result.census.histogram);
      case RunFormat::table:
        break;
    }
    const std::size_t shown =
        arguments_.has(antipodes_option) ? result.census.antipodes.size() : usual_antipodes_shown;
    return every_blank_ ? format_blanks_table(results_) : format_table(result, shown);
  }

  void print_results() const {
    print(format_results());
    flush_output();
    const std::vector<std::uint64_t>& histogram = results_.front().census.histogram;
    if (const std::size_t terms = terms_in_oeis_data(histogram);
        format_ == RunFormat::oeis && terms < histogram.size() && jobs_.front().is_first_rank()) {
      print_note(fmt::format("a DATA line holds {} of the {} terms: --format bfile gives all", terms,
                             histogram.size()));
    }
  }

  const Arguments& arguments_;
  RunFormat format_;
  bool every_blank_ = false;
  std::vector<RunJob> jobs_;
  std::optional<OutFolder> out_;
  std::vector<Result> results_;              ///< of the jobs that have begun
  std::optional<std::string> stop_message_;  ///< if the last of those did not end
  FirstFailure failure_;
};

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
      .run = [](const Arguments& arguments) { return Run(arguments).carry_out(); },
      .shares_work = true,
  };
}

}  // namespace tilecensus::tools
