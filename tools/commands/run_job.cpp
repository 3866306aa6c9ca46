#include "tools/commands/run_job.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <fstream>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/solver.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view commit_label = ", commit ";

/// The headings, and the values below them.
std::pair<std::string, std::string> log_lines(const DepthReport& report,
                                              const std::vector<Measurement>& details) {
  Json figures = depth_json(report);
  for (const auto& [name, value] : details) {
    figures[name] = name.ends_with("_s") ? Json(value) : Json(static_cast<std::uint64_t>(value));
  }
  std::pair<std::string, std::string> lines;
  for (const auto& [name, figure] : figures.items()) {
    const std::string heading = name.ends_with("_seconds") ? name.substr(0, name.rfind('_')) + "_s" : name;
    const bool is_time = figure.is_number_float();
    const std::size_t width = std::max<std::size_t>(is_time ? 10 : 14, heading.size());
    lines.first += fmt::format(" {:>{}}", heading, width);
    lines.second +=
        fmt::format(" {:>{}}", is_time ? fmt::format("{:.3f}", figure.get<double>()) : figure.dump(), width);
  }
  return lines;
}

/// Whether the file starts as a log does. The program only ever adds to one.
bool is_own_log(const std::filesystem::path& file) {
  if (!plain_file_size(file)) {
    return false;
  }
  std::string start(64, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  return std::filesystem::is_empty(file) ||
         (start.starts_with("# ") && start.find(commit_label) < start.find('\n'));
}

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
  if (is_taken(main / log_file) && !is_own_log(main / log_file)) {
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

RunJob::RunJob(const Arguments& arguments, const Puzzle& its_puzzle, const std::stop_token& stop)
    : Job(arguments, its_puzzle, Purpose::run, stop),
      command_line_(arguments.command_line),
      table_(arguments.text(save_table_option)) {
  options.out_dir = arguments.text(out_option);
  if (table_ && arguments.cluster.size() > 1) {
    throw InputError("--save-table cannot work across ranks: start one process");
  }
  if (table_ && puzzle.cells() > max_cells) {
    throw InputError(fmt::format("the puzzle has {} cells, and --save-table takes up to {} cells",
                                 puzzle.cells(), max_cells));
  }
  // A puzzle that is too large for the block engine has the plain one, which counts the first depths.
  if (!options.max_depth || (arguments.has(engine_option) && options.engine == Engine::block)) {
    require_searchable(puzzle);
  }
  if (!is_searchable(puzzle)) {
    options.engine = Engine::plain;
  }
}

void RunJob::look_into_folders() {
  if (options.engine == Engine::plain) {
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
  for (const std::filesystem::path& path : chosen) {
    for (const std::filesystem::path& file : files) {
      refuse_if_within(path, file);
    }
  }
}

void RunJob::require_writable(const std::filesystem::path& out, bool is_for_every_blank) const {
  // A work folder's result must stay that of its run.
  const std::optional<RunStatus> status = is_own_log(out / log_file) ? read_status(out) : std::nullopt;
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
    logged.on_progress = [this, show = logged.on_progress](const Progress& progress) {
      show(progress);
      log_depth(progress);
    };
    const auto keep = [&](const Census& census) { result = Result{puzzle, census}; };
    try {
      keep(table_ ? enumerate_with_table(puzzle, logged, *table_, keep) : enumerate(puzzle, logged));
    } catch (const OutOfSpaceError&) {
      // The finished depths are printed, as after any other stop.
      if (const auto stored = result || !is_first_rank() ? std::nullopt : read_status(folders().front())) {
        keep(stored->census);
      }
      throw;
    }
  });
}

/// Once a depth has ended, the search has accepted and locked the folder. The log is only for people, so a
/// failure to write it does not end the run.
void RunJob::log_depth(const Progress& progress) {
  if (!progress.finished || !is_first_rank() || options.work_dirs.empty()) {
    return;
  }
  const std::filesystem::path log = main_folder(options.work_dirs) / log_file;
  if (is_taken(log) && !is_own_log(log)) {
    return;
  }
  const auto [headings, values] = log_lines(*progress.finished, progress.details);
  std::ofstream file(log, std::ios::app);
  if (!std::exchange(has_logged_, true)) {
    file << fmt::format("# {:%FT%TZ}{}{}: {}\n{}\n", fmt::gmtime(std::time(nullptr)), commit_label, commit,
                        replaced(command_line_, '\n', " "), headings);
  }
  file << values << '\n';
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
