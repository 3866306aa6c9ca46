#include "tools/commands/run_job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "tilecensus/distances.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/solver.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

void require_names_free(const Folders& folders, bool holds_run) {
  const std::filesystem::path main = main_folder(folders);
  for (const std::filesystem::path& folder : folders) {
    for (const std::filesystem::path& file : {folder / result_file, folder / log_file}) {
      // A new run takes over no file, even one that an earlier run wrote.
      if (!holds_run && is_taken(file)) {
        throw InputError(fmt::format(
            "{} is in the way, and belongs to no run there; move it, or choose another work folder",
            file.string()));
      }
    }
  }
  ResultFolder(main).require_replaceable(std::array{result_file}, "--work-dir");
  if (is_taken(main / log_file) && !is_run_log(main / log_file)) {
    refuse_users_file(main / log_file, "--work-dir");
  }
}

void refuse_if_within(const std::filesystem::path& path, const std::filesystem::path& file) {
  const auto resolved = [](const std::filesystem::path& name) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name, ignored), ignored);
  };
  const std::filesystem::path relative = resolved(path).lexically_relative(resolved(file));
  if (!relative.empty() && *relative.begin() != "..") {
    throw InputError(
        fmt::format("the run writes '{}', so give '{}' another name", file.string(), path.string()));
  }
}

}  // namespace

RunJob::RunJob(const Arguments& arguments, const Puzzle& its_puzzle, const SignalWatcher& watcher)
    : Job(arguments, its_puzzle, Purpose::run, watcher.token()),
      watcher_(&watcher),
      command_line_(arguments.command_line),
      table_(arguments.text(save_table_option)),
      distances_(arguments.text(save_distances_option)) {
  arguments.refuse_both(save_table_option, save_distances_option);
  stays_in_memory = distances_.has_value();
  options.out_dir = arguments.text(out_option);
  if (table_ && arguments.cluster.size() > 1) {
    throw InputError("--save-table cannot work across ranks: start one process");
  }
  if (table_ && puzzle.cells() > max_cells) {
    throw InputError(fmt::format("the puzzle has {} cells, and --save-table takes up to {} cells",
                                 puzzle.cells(), max_cells));
  }
  // A puzzle that is too large for the block engine has the plain one.
  if (arguments.has(engine_option) && options.engine == Engine::block) {
    require_searchable(puzzle);
  }
  if (!is_searchable(puzzle)) {
    options.engine = Engine::plain;
  }
}

void RunJob::look_into_folders() {
  if (options.engine == Engine::plain || stays_in_memory) {
    return;
  }
  Folders usual{default_folder()};
  Folders& chosen = options.work_dirs.empty() ? usual : options.work_dirs;
  bool is_unusable = false;
  try {
    found = found ? found : read_status_of(chosen);
  } catch (const Error&) {
    is_unusable = true;
  }
  if (is_unusable || (found && (found->live || found->puzzle != puzzle))) {
    // The search meets the same fault, and says best what to do about it.
    found.reset();
    checks_disk = false;
    return;
  }
  if (!is_first_rank()) {
    return;
  }
  require_names_free(chosen, found.has_value());
  if (found && found->table && !table_) {
    // The search erases what the table needs, so it cannot go on without it.
    table_ = found->table;
    if (options.max_depth || options.cluster.size() > 1) {
      throw InputError(
          fmt::format("the run in '{}' is saving the table '{}', which needs the whole search in one "
                      "process: to give the table up, remove '{}'",
                      main_folder(chosen).string(), table_->string(), draft_folder_of(*table_).string()));
    }
    note(fmt::format("this run goes on saving the table '{}'", table_->string()));
  }
}

void RunJob::require_distinct_names() const {
  std::vector<std::filesystem::path> chosen = folders();
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& folder : chosen) {
    files.insert(files.end(), {folder / result_file, folder / log_file});
  }
  if (options.out_dir) {
    chosen.push_back(*options.out_dir);
    for (const std::string_view name : out_files) {
      files.push_back(*options.out_dir / name);
    }
  }
  // The search refuses a folder at once, and with a better reason.
  if (std::error_code ignored; table_ && !std::filesystem::is_directory(*table_, ignored)) {
    for (const std::filesystem::path& folder : chosen) {
      refuse_if_within(folder, *table_);
      refuse_if_within(folder, draft_folder_of(*table_));
    }
    chosen.push_back(*table_);
  }
  if (distances_ && options.out_dir) {
    refuse_if_within(*options.out_dir, *distances_);
    chosen.push_back(*distances_);
  }
  for (const std::filesystem::path& path : chosen) {
    for (const std::filesystem::path& file : files) {
      refuse_if_within(path, file);
    }
  }
}

void RunJob::require_writable(const std::filesystem::path& out, bool is_for_every_blank) const {
  // A work folder's result must stay that of its run.
  const std::optional<RunStatus> status = is_run_log(out / log_file) ? read_status(out) : std::nullopt;
  if (status && (is_for_every_blank || status->puzzle != puzzle)) {
    throw InputError(fmt::format("'{}' is the work folder of ({}): give another --out", out.string(),
                                 to_string(status->puzzle)));
  }
  ResultFolder(out).require_replaceable(out_files, "--out");
  std::filesystem::path folder = std::filesystem::absolute(out);
  while (!is_taken(folder)) {
    folder = folder.parent_path();
  }
  if (::access((folder / ".").c_str(), W_OK) != 0) {
    throw InputError(fmt::format("--out cannot write in '{}': {}", folder.string(),
                                 std::generic_category().message(errno)));
  }
}

void RunJob::count_positions() {
  search([&](SearchOptions logged) {
    constexpr std::uint64_t least_bytes_worth_a_word = std::uint64_t{1} << 30;
    if (found && shows_progress && found->progress.disk_bytes >= least_bytes_worth_a_word) {
      print_note(fmt::format("resuming in depth {}, after checking {}", found->progress.depth,
                             format_size(found->progress.disk_bytes)));
    }
    if (!is_first_rank() || options.work_dirs.empty()) {
      return keep_result_of(logged);
    }
    RunLog log(main_folder(options.work_dirs), commit, command_line_);
    logged.on_progress = [&log, show = logged.on_progress](const Progress& progress) {
      log.add(progress);
      show(progress);
    };
    try {
      keep_result_of(logged);
    } catch (const std::exception& error) {
      // A folder that was refused, or found damaged, stays as it is.
      if (log.has_begun() || (result && !result->census.complete())) {
        log.end(error.what());
      }
      throw;
    }
    if (result && found && found->census.complete()) {
      result->date = found->last_heard;  // Nothing was searched.
    } else if (result) {
      log.end(reason_for_end(result->census));
    }
  });
}

void RunJob::keep_result_of(const SearchOptions& watched) {
  const auto keep = [&](const Census& census) { result = Result{puzzle, census}; };
  try {
    if (distances_) {
      keep(enumerate_with_distances(puzzle, watched, *distances_, keep));
    } else {
      keep(table_ ? enumerate_with_table(puzzle, watched, *table_, keep) : enumerate(puzzle, watched));
    }
  } catch (const OutOfSpaceError&) {
    // The finished depths are printed, as after any other stop.
    if (const auto stored = result || !is_first_rank() ? std::nullopt : read_status(folders().front())) {
      keep(stored->census);
    }
    throw;
  }
}

std::string RunJob::reason_for_end(const Census& census) const {
  if (census.outcome == Outcome::stopped) {
    return watcher_->reason().value_or("another rank was stopped");
  }
  return census.complete() ? "complete"
                           : fmt::format("reached depth {}, as asked", census.histogram.size() - 1);
}

void RunJob::save_result() const {
  if (!result || result->census.outcome == Outcome::stopped || !is_first_rank() ||
      options.work_dirs.empty()) {
    return;
  }
  // A lower --max-depth than before gives only a part of what the folder knows.
  const std::filesystem::path folder = main_folder(options.work_dirs);
  const Census& census = result->census;
  const std::optional<RunStatus> stored = census.complete() ? std::nullopt : read_status(folder);
  if (census.complete() ||
      (stored && !stored->census.complete() && stored->census.histogram.size() <= census.histogram.size())) {
    ResultFolder(folder).replace_result(RunResults{{*result}, command_line_}.json());
  }
}

}  // namespace tilecensus::tools
