#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <set>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/run_job.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option run_format_option{"--format", "NAME", "table (default), csv, json, bfile or oeis"};

/// Each blank cell is a search of its own.
std::vector<RunJob> jobs_for_each_blank(const Arguments& arguments, const Puzzle& board, RunFormat format,
                                        const SignalWatcher& watcher) {
  arguments.refuse_both(goal_option, blank_option);
  if (arguments.has(save_table_option)) {
    throw InputError("a table has one goal: give one --blank cell with --save-table");
  }
  if (arguments.has(save_distances_option)) {
    throw InputError("distances are from one goal: give one --blank cell with --save-distances");
  }
  if (format == RunFormat::bfile || format == RunFormat::oeis) {
    throw InputError(fmt::format("{} holds one histogram: give one --blank cell, or another --format",
                                 format == RunFormat::bfile ? "a b-file" : "a DATA line"));
  }
  std::vector<RunJob> jobs;
  for (const Cell blank : distinct_cells(board.graph())) {
    RunJob& job =
        jobs.emplace_back(arguments, board.with_goal(Position::ordered(board.cells(), blank)), watcher);
    for (std::filesystem::path& folder : job.options.work_dirs) {
      folder /= blank_folder_name(job.puzzle);
    }
    job.note(to_string(job.puzzle));
  }
  return jobs;
}

/// The other blank cells count against the disk limit too.
void count_beside_others(RunJob& job, std::span<const RunJob> jobs) {
  std::uint64_t held = 0;
  for (const RunJob& other : jobs) {
    if (const auto status = &other == &job ? std::nullopt : read_status(other.folders().front())) {
      held += status->progress.disk_bytes / status->ranks + other.log_and_result_bytes();
    }
  }
  job.options.other_disk_bytes = held;
  try {
    job.count_positions();
  } catch (const OutOfSpaceError& error) {
    if (held == 0) {
      throw;
    }
    throw OutOfSpaceError(fmt::format("{} (the other blank cells hold {})", error.what(), format_size(held)));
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

/// The searches of one command. Whatever they count is saved and printed, even if some of that fails.
class Run {
 public:
  explicit Run(const Arguments& arguments) : arguments_(arguments) {}

  ExitStatus carry_out() {
    {
      // It ends before the printing, so that a signal can end the wait for a slow reader.
      const SignalWatcher watcher(arguments_);
      make_jobs(watcher);
      prepare();
      search();
      attempt([&] { write_out_folder(); });
    }
    attempt([&] { print_results(); });
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (stop_message_ && jobs_.front().is_first_rank()) {
      print_note(*stop_message_);
    }
    return stop_message_ ? ExitStatus::resumable : ExitStatus::answered;
  }

 private:
  /// No step may be lost for the sake of another.
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception&) {
      failure_ = failure_ ? failure_ : std::current_exception();
    }
  }

  void make_jobs(const SignalWatcher& watcher) {
    const std::optional<StoredPuzzle> stored = stored_puzzle_from(arguments_);
    run_.every_blank = stored ? stored->every_blank : arguments_.word(blank_option) == "all";
    const auto read_puzzle = run_.every_blank ? board_from : puzzle_from;
    const Puzzle puzzle = stored ? stored->status.puzzle : watcher.read_input(read_puzzle, arguments_);
    if (run_.every_blank) {
      jobs_ = jobs_for_each_blank(arguments_, puzzle, format_, watcher);
      return;
    }
    RunJob& job = jobs_.emplace_back(arguments_, puzzle, watcher);
    if (stored) {
      job.found = stored->status;
      job.options.work_dirs = stored->folders;
    }
  }

  void prepare() {
    for (RunJob& job : jobs_) {
      job.require_distinct_names();
      job.look_into_folders();
    }
    keep_earlier_options(jobs_);
    RunJob& first = jobs_.front();
    const std::optional<std::filesystem::path>& out = first.options.out_dir;
    if (!out || !first.is_first_rank()) {
      return;
    }
    std::set<std::string> other_cells = blank_folders_in(*out);
    try {
      first.require_writable(*out, run_.every_blank);
      for (const RunJob& job : run_.every_blank ? std::span(jobs_) : std::span<RunJob>()) {
        job.require_writable(*out / blank_folder_name(job.puzzle));
        other_cells.erase(blank_folder_name(job.puzzle));
      }
      out_ = out;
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
    for (const std::filesystem::path cell : other_cells) {
      if (is_taken(*out / cell / result_file) && !ResultFolder(*out).owns(cell / result_file)) {
        first.warn(fmt::format("'{}' holds the result of another run, and stays", (*out / cell).string()));
      }
    }
  }

  void search() {
    for (RunJob& job : jobs_) {
      attempt([&] { count_beside_others(job, jobs_); });
      if (failure_ && !job.result && run_.results.empty()) {
        std::rethrow_exception(failure_);
      }
      const Result& result = run_.results.emplace_back(job.result.value_or(Result{job.puzzle, {}}));
      if (result.census.outcome == Outcome::stopped) {
        stop_message_ = job.stop_message();
        return;
      }
      attempt([&] { job.save_result(); });
    }
  }

  /// Only a search that has ended, and was given the folder just now, replaces whatever result is there.
  void write_out_folder() {
    const bool can_resume = !jobs_[run_.results.size() - 1].options.work_dirs.empty();
    if (!out_ || (stop_message_ && can_resume) || run_.results.front().census.histogram.empty()) {
      return;
    }
    const EarlierResult earlier =
        !stop_message_ && arguments_.has(out_option) ? EarlierResult::replaced : EarlierResult::spared;
    const std::filesystem::path folder = ResultFolder(*out_).save(run_, earlier);
    if (stop_message_) {
      stop_message_ =
          fmt::format("stopped; this search keeps no checkpoint, but '{}' has the depths that it finished",
                      folder.string());
    } else if (folder != out_) {
      print_note(fmt::format("--out now holds another puzzle, so the result is in '{}'", folder.string()));
    }
  }

  void print_results() const {
    const Census& census = run_.results.front().census;
    const std::span<const std::uint64_t> terms = oeis_data_terms(census.histogram);
    print(run_.text(format_,
                    arguments_.has(antipodes_option) ? census.antipodes.size() : usual_antipodes_shown));
    flush_output();
    if (format_ == RunFormat::oeis && terms.size() < census.histogram.size() &&
        jobs_.front().is_first_rank()) {
      print_note(fmt::format("a DATA line holds {} of the {} terms: --format bfile gives all", terms.size(),
                             census.histogram.size()));
    }
  }

  const Arguments& arguments_;
  RunFormat format_ = arguments_.choice<RunFormat>(run_format_option).value_or(RunFormat::table);
  std::vector<RunJob> jobs_;
  std::optional<std::filesystem::path> out_;     ///< if this rank is to write there
  RunResults run_{{}, arguments_.command_line};  ///< of the jobs that have begun
  std::optional<std::string> stop_message_;      ///< if the last of those did not end
  std::exception_ptr failure_;                   ///< the first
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
      .options = joined({puzzle_options(),
                         {run_format_option, out_option, save_table_option, save_distances_option},
                         search_options()}),
      .run = [](const Arguments& arguments) { return Run(arguments).carry_out(); },
      .shares_work = true,
  };
}

}  // namespace tilecensus::tools
