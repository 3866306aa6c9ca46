#include "tools/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "enumerator/search/block_search.hpp"
#include "enumerator/search/runs.hpp"
#include "enumerator/search/table_builder.hpp"
#include "tilecensus/errors.hpp"
#include "tools/console.hpp"
#include "tools/disk_room.hpp"
#include "tools/progress_display.hpp"
#include "tools/quantities.hpp"
#include "tools/result_json.hpp"
#include "tools/run_log.hpp"
#include "tools/work_folder.hpp"

namespace tilecensus::tools {
namespace {

/// The log and the result stay together, in whatever order a resume names the folders.
std::filesystem::path main_folder(const Job& job) {
  const auto has_log = [](const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::exists(folder / log_file, ignored);
  };
  const auto found = std::ranges::find_if(job.options.work_dirs, has_log);
  return found == job.options.work_dirs.end() ? job.options.work_dirs.front() : *found;
}

/// Says what would surprise the user about going on with the run that the folders hold.
void announce_resume(const Job& job) {
  constexpr std::uint64_t least_bytes_worth_a_word = std::uint64_t{1} << 30;
  std::optional<RunStatus> found;
  try {
    found = read_status(job.options.work_dirs.front());
  } catch (const Error&) {
    return;  // The search meets the same fault, and says best what to do about it.
  }
  if (!found || found->live || found->puzzle != job.puzzle) {
    return;
  }
  const bool asks_for_layout = job.options.layout_variant != 0 || !job.options.symmetry;
  if (asks_for_layout && found->census.usage.layout != to_string(layout_for(job.puzzle, job.options))) {
    print_note(
        fmt::format("the run in '{}' keeps its own layout: --layout and --no-symmetry need a new folder",
                    main_folder(job).string()));
  }
  if (!job.quiet && found->progress.disk_bytes >= least_bytes_worth_a_word) {
    print_note(fmt::format("resuming in depth {}, after checking {}", found->progress.depth,
                           format_size(found->progress.disk_bytes)));
  }
}

Result search_with_progress(const Job& job) {
  const ProgressDisplay display(job.quiet);
  std::optional<RunLog> log;
  SearchSettings settings;
  settings.peers = job.peers;
  if (!job.options.work_dirs.empty() && job.peers->leads()) {
    log.emplace(main_folder(job), job.command_line);
    settings.on_mix_report = [&](const MixReport& report) { log->note(report); };
    if (job.peers->size() > 1) {
      settings.on_team_report = [&](const TeamReport& report) { log->note(report); };
    }
  }
  SearchOptions options = job.options;
  bool notes_due = !job.quiet;
  options.on_progress = [&](const Progress& progress) {
    if (std::exchange(notes_due, false)) {
      std::ranges::for_each(job.notes, print_note);
    }
    display.show(progress);
    if (log && progress.finished) {
      log->record(*progress.finished);
    }
  };
  return {job.puzzle, job.table ? enumerate_with_table(job.puzzle, options, *job.table)
                                : enumerate(job.puzzle, options, settings)};
}

/// A lower --max-depth than before gives only a part of what the folder knows.
bool tells_all_of(const Census& census, const std::filesystem::path& folder) {
  if (census.complete()) {
    return true;
  }
  const auto stored = read_status(folder);
  return stored && !stored->census.complete() && stored->census.histogram.size() <= census.histogram.size();
}

Result search_in_memory(const Job& job) {
  Result result = search_with_progress(job);
  if (result.census.outcome == Outcome::stopped && job.peers->leads()) {
    print_note("stopped; the search was in memory, so nothing is saved (--work-dir keeps a checkpoint)");
  }
  return result;
}

Result search_in_folders(const Job& job) {
  const std::filesystem::path folder = main_folder(job);
  if (job.options.engine == Engine::block && job.peers->leads()) {
    if (!job.force) {
      require_disk_room(job.puzzle, job.options, job.peers->size());
    }
    announce_resume(job);
  }
  Result result = search_with_progress(job);
  if (!job.peers->leads()) {
    return result;
  }
  if (result.census.outcome == Outcome::stopped) {
    print_note(fmt::format("stopped; the same command resumes from '{}'", folder.string()));
  } else if (tells_all_of(result.census, folder)) {
    write_atomically(folder / result_file, format_json(result, job.command_line));
  }
  return result;
}

}  // namespace

Result carry_out(Job job) {
  const bool is_shared = job.peers->size() > 1;
  if (is_shared && job.table) {
    throw InputError("--save-table cannot work across ranks: start one process");
  }
  if (!job.options.work_dirs.empty()) {
    return search_in_folders(job);
  }
  if (job.options.engine == Engine::plain) {
    return search_in_memory(job);
  }

  const std::filesystem::path folder = default_work_folder(job.puzzle);
  if (job.peers->all(starts_in_memory(job.puzzle, job.options))) {
    try {
      return search_in_memory(job);
    } catch (const OutOfMemoryError&) {
      if (is_shared) {
        throw;  // The other ranks learn of it only as this one leaves.
      }
      job.notes.emplace_back("the search outgrew its memory, so it starts again on disk");
    }
  }
  job.notes.push_back(fmt::format("working in '{}' (--work-dir chooses another folder)", folder.string()));
  job.options.work_dirs = {folder};
  return search_in_folders(job);
}

}  // namespace tilecensus::tools
