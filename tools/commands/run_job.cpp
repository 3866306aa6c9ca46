#include "tools/commands/run_job.hpp"

#include <fmt/format.h>

#include <vector>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/solver.hpp"
#include "tools/commands/work_folder.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/run_log.hpp"

namespace tilecensus::tools {
namespace {

void require_names_free(const std::vector<std::filesystem::path>& folders, bool holds_run) {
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

/// A lower --max-depth than before gives only a part of what the folder knows.
bool tells_all_of(const Census& census, const std::filesystem::path& folder) {
  if (census.complete()) {
    return true;
  }
  const auto stored = read_status(folder);
  return stored && !stored->census.complete() && stored->census.histogram.size() <= census.histogram.size();
}

}  // namespace

void RunJob::look_into_folders() {
  if (options.engine == Engine::plain) {
    return;
  }
  std::vector<std::filesystem::path> usual{default_folder()};
  std::vector<std::filesystem::path>& folders = options.work_dirs.empty() ? usual : options.work_dirs;
  bool is_unusable = false;
  try {
    found = found ? found : read_status_of(folders);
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
  require_names_free(folders, found.has_value());
  if (found && found->table && !table) {
    // The search erases what the table needs, so it cannot go on without it.
    table = found->table;
    if (options.max_depth || options.cluster.size() > 1) {
      throw InputError(
          fmt::format("the run in '{}' is saving the table '{}', which needs the whole search in one "
                      "process: to give the table up, remove '{}'",
                      main_folder(folders).string(), table->string(), draft_folder_of(*table).string()));
    }
    note(fmt::format("this run goes on saving the table '{}'", table->string()));
  }
}

void RunJob::require_distinct_names() const {
  std::vector<std::filesystem::path> chosen = options.work_dirs;
  if (chosen.empty()) {
    chosen.push_back(default_folder());
  }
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
  if (std::error_code ignored; table && !std::filesystem::is_directory(*table, ignored)) {
    for (const std::filesystem::path& folder : chosen) {
      refuse_if_within(folder, *table);
      refuse_if_within(folder, draft_folder_of(*table));
    }
    chosen.push_back(*table);
  }
  for (const std::filesystem::path& path : chosen) {
    for (const std::filesystem::path& file : files) {
      refuse_if_within(path, file);
    }
  }
}

void RunJob::count_positions() {
  search([&](SearchOptions logged) {
    constexpr std::uint64_t least_bytes_worth_a_word = std::uint64_t{1} << 30;
    if (found && shows_progress && found->progress.disk_bytes >= least_bytes_worth_a_word) {
      print_note(fmt::format("resuming in depth {}, after checking {}", found->progress.depth,
                             format_size(found->progress.disk_bytes)));
    }
    if (is_first_rank() && !options.work_dirs.empty()) {
      logged.on_progress =
          with_log(logged.on_progress, main_folder(options.work_dirs) / log_file, command_line);
    }
    const auto keep = [&](const Census& census) { result = Result{puzzle, census}; };
    keep(table ? enumerate_with_table(puzzle, logged, *table, keep) : enumerate(puzzle, logged));
  });
}

void RunJob::save_result() const {
  if (!result || result->census.outcome == Outcome::stopped || !is_first_rank() ||
      options.work_dirs.empty()) {
    return;
  }
  if (const std::filesystem::path folder = main_folder(options.work_dirs);
      tells_all_of(result->census, folder)) {
    ResultFolder(folder).replace_result(result_json(*result, command_line));
  }
}

}  // namespace tilecensus::tools
