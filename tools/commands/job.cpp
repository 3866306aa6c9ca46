#include "tools/commands/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tilecensus/components.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/progress_display.hpp"

namespace tilecensus::tools {

std::filesystem::path main_folder(const Folders& folders) {
  const auto found =
      std::ranges::find_if(folders, [](const auto& folder) { return is_taken(folder / log_file); });
  return found == folders.end() ? folders.front() : *found;
}

std::optional<RunStatus> read_status_of(Folders& folders) {
  std::exception_ptr failure;
  for (std::filesystem::path& folder : folders) {
    try {
      if (std::optional<RunStatus> status = read_status(folder)) {
        std::swap(folder, folders.front());
        return status;
      }
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
  return std::nullopt;
}

std::optional<StoredPuzzle> stored_puzzle_from(const Arguments& arguments) {
  Folders folders = arguments.all<std::filesystem::path>(work_dir_option);
  const auto is_given = [&](const Option& option) { return arguments.has(option); };
  if (folders.empty() || std::ranges::any_of(puzzle_options(), is_given)) {
    return std::nullopt;
  }
  if (const std::optional<RunStatus> status = read_status_of(folders)) {
    return StoredPuzzle{*status, false, folders};
  }
  for (const std::string& name : blank_folders_in(folders.front())) {
    if (const std::optional<RunStatus> status = read_status(folders.front() / name)) {
      return StoredPuzzle{*status, true, folders};
    }
  }
  throw InputError(fmt::format("missing BOARD: '{}' holds no run to resume", folders.front().string()));
}

Job::Job(const Arguments& arguments, Puzzle its_puzzle, Purpose purpose, std::stop_token stop)
    : puzzle(std::move(its_puzzle)),
      options(search_options_from(arguments)),
      checks_disk(is_first_rank() && !arguments.has(force_option)),
      shows_progress(is_first_rank() && !arguments.has(quiet_option)),
      purpose_(purpose),
      is_quiet_(arguments.has(quiet_option)) {
  options.stop = std::move(stop);
}

std::filesystem::path Job::default_folder() const {
  const std::string name = "tilecensus-" + short_name(puzzle);
  if (purpose_ == Purpose::listing) {
    const std::size_t depth = options.max_depth.value_or(0);
    return name + "-depth-" + (depth == max_number ? "all" : std::to_string(depth));
  }
  return purpose_ == Purpose::flood ? name + "-flood" : name;
}

/// A new result is written after the search, into the space of its frontier and its next checkpoint.
std::uint64_t Job::log_and_result_bytes() const {
  constexpr std::uint64_t ample_line_bytes = 320;
  const std::size_t cells = puzzle.cells();
  const std::size_t ample_radius = cells * cells * (puzzle.shape() ? 1 : cells);
  const std::size_t lines = std::min(ample_radius, options.max_depth.value_or(ample_radius)) + 8;
  const std::filesystem::path folder = main_folder(folders());
  return ample_line_bytes * lines + plain_file_size(folder / log_file).value_or(0) +
         plain_file_size(folder / result_file).value_or(0);
}

void Job::search(const std::function<void(const SearchOptions&)>& call) {
  const auto print_notes = [&] { std::ranges::for_each(std::exchange(notes_, {}), print_note); };
  const auto memory_will_do = [&] {
    return purpose_ == Purpose::flood ? flood_suits_memory(puzzle, options) : suits_memory(puzzle, options);
  };
  const auto tell_of_folder = [&](bool outgrew_memory) {
    if (outgrew_memory) {
      note("the search outgrew its memory, so it starts again on disk");
    }
    note(fmt::format("working in '{}' (--work-dir chooses another folder)", default_folder().string()));
  };
  const auto watched_call = [&] {
    if (purpose_ == Purpose::run && !options.work_dirs.empty()) {
      options.other_disk_bytes += log_and_result_bytes();
    }
    if (checks_disk && !options.work_dirs.empty() && options.engine == Engine::block) {
      check_disk();
    }
    ProgressDisplay display(!shows_progress);
    SearchOptions watched = options;
    watched.on_warning = [&](const std::string& warning) { warn(warning); };
    watched.on_progress = [&](const Progress& progress) {
      if (!notes_.empty()) {
        display.clear();
        print_notes();
      }
      display.show(progress);
    };
    call(watched);
  };
  if (stays_in_memory) {
    watched_call();
  } else {
    search_with_fallback({default_folder(), memory_will_do, tell_of_folder}, options, watched_call);
  }
  print_notes();
}

/// Refuses a job that is not expected to fit the free space, and warns if only the disk limit is too low.
void Job::check_disk() const {
  const std::optional<DiskVerdict> verdict = expected_disk_shortage(puzzle, options, found, purpose_);
  if (!verdict) {
    return;
  }
  const auto exactly = [](std::uint64_t bytes) {
    return fmt::format("{} ({} bytes)", format_size(bytes), bytes);
  };
  const std::string need =
      fmt::format("this job needs an estimated {} of disk{}", exactly(verdict->needed_bytes),
                  options.cluster.size() > 1 ? " for each rank" : "");
  std::string advice = purpose_ == Purpose::run ? "no further depth would fit; " : "";
  if (verdict->deepest_fit) {
    advice = fmt::format("--max-depth {} should fit; ", *verdict->deepest_fit);
  }
  if (verdict->may_fit()) {
    print_note(fmt::format("{}, and perhaps {}, but {} is available: it may stop before its end", need,
                           format_size(verdict->needed_bytes + verdict->margin_bytes),
                           format_size(verdict->available_bytes)));
    return;
  }
  if (verdict->fits_free_space()) {
    const auto limit = options.disk_limit_bytes.value_or(verdict->available_bytes + options.other_disk_bytes);
    print_note(
        fmt::format("{}, so expect it to stop at the --disk-limit of {}: {}it resumes with a higher limit",
                    need, format_size(limit), advice));
    return;
  }
  if (verdict->reserve_bytes > 0) {
    advice += fmt::format("it may use {}, and with a --disk-limit also the {} that are left to others; ",
                          format_size(verdict->free_bytes), format_size(verdict->reserve_bytes));
  }
  const std::uint64_t free_bytes = verdict->free_bytes + verdict->reserve_bytes;
  // An estimate that a stop has cut short is too rough to refuse a job on.
  if (!options.stop.stop_requested()) {
    throw InputError(fmt::format("{}, but {} is free for '{}': {}--force starts it anyway", need,
                                 exactly(free_bytes), options.work_dirs.front().string(), advice));
  }
  print_note(fmt::format("{}, but {} is free", need, format_size(free_bytes)));
}

std::string Job::stop_message() const {
  if (!options.work_dirs.empty()) {
    return fmt::format("stopped; the same command resumes from '{}'",
                       main_folder(options.work_dirs).string());
  }
  return options.engine == Engine::plain || stays_in_memory
             ? "stopped; this search keeps no checkpoint, so nothing is saved"
             : "stopped; the search was in memory, so nothing is saved (--work-dir keeps a checkpoint)";
}

}  // namespace tilecensus::tools
