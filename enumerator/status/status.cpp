#include "enumerator/status/stored_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/search/ball_reader.hpp"
#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// The relative path comes first, so that a run and its table may be moved or copied together.
std::optional<std::filesystem::path> unfinished_table(const std::string& owner_state,
                                                      const std::filesystem::path& first_folder) {
  std::istringstream lines(owner_state);
  for (std::string line; std::getline(lines, line);) {
    const std::filesystem::path table = (first_folder / line).lexically_normal();
    if (std::error_code ignored; std::filesystem::exists(draft_folder_of(table), ignored)) {
      return table;
    }
  }
  return std::nullopt;
}

void add_last_news(const std::vector<std::filesystem::path>& folders, RunStatus& status) {
  for (const std::filesystem::path& folder : folders) {
    if (status.end = status.live ? std::nullopt : read_run_end(folder); status.end) {
      status.last_heard = status.end->time;
      return;
    }
    for (const std::filesystem::path& file : {folder / checkpoint_name, folder / log_file}) {
      std::error_code error;
      if (const auto time = std::filesystem::last_write_time(file, error); !error) {
        status.last_heard = std::max(status.last_heard, utc_time(std::chrono::file_clock::to_sys(time)));
      }
    }
  }
}

/// All but the disk use, to which every rank adds.
RunStatus status_of(const StoreSnapshot& snapshot) {
  const auto state = std::make_shared<const SearchState>(state_from_text(snapshot.state));
  RunStatus status{.puzzle = state->puzzle,
                   .census = census_of(*state, std::nullopt),
                   .depths = state->depths,
                   .progress = progress_of(*state),
                   .live = snapshot.live,
                   .ranks = state->ranks,
                   .table = unfinished_table(state->owner_state, snapshot.folders.front()),
                   .stored = state,
                   .disk_limit_bytes = state->disk_limit_bytes,
                   .out_dir = state->out_dir};
  if (!state->complete && state->max_depth && *state->max_depth < state->next_depth()) {
    status.census.outcome = Outcome::depth_reached;
    status.progress.seconds_left.reset();
  }
  const double spent = state->usage.wall_seconds;
  if (status.census.outcome != Outcome::stopped) {
    status.job_share_done = 1;
  } else if (state->seconds_left) {
    status.job_share_done = spent > 0 ? spent / (spent + *state->seconds_left) : 0;
  }
  add_last_news(snapshot.folders, status);
  return status;
}

void verify_one_rank(const std::vector<std::filesystem::path>& work_dirs, Verification& verification) {
  DiskStoreOptions disk;
  disk.folders = work_dirs;
  disk.read_only = true;
  const std::unique_ptr<RecordStore> store = open_disk_store(disk);
  if (store->state().empty()) {
    return;
  }
  const SearchState state = state_from_text(store->state());
  SearchOptions options;
  options.work_dirs = work_dirs;
  options.max_depth = state.next_depth();  // So it needs no space for slices that are not there.
  const SearchSetup setup(state.puzzle, state.layout, options, {.purpose = state.purpose});
  WorkerPool workers(setup, *store);

  std::vector<RecordInfo> records = store->list();
  std::erase_if(records, is_count_record);
  visit_blocks(workers, records);
  for (const RecordInfo& record : records) {
    const bool is_latest_ball = record.id.set + 1 == state.next_depth() && !state.complete;
    if (is_latest_ball && state.slice_counts[slice_of(record)] != record.count) {
      throw DamageError(fmt::format(
          "slice {} of depth {} in {} is not the one that was counted: start again in an empty folder",
          record.id.index, record.id.set, work_dirs.front().string()));
    }
    ++verification.records;
    verification.bytes += record.stored_bytes;
  }
  std::ranges::copy(store->folders(), std::back_inserter(verification.folders));
  if (verification.ranks_checked++ == 0) {
    verification.ranks = state.ranks;
  }
}

}  // namespace

std::filesystem::path draft_folder_of(const std::filesystem::path& table) {
  return table.string() + ".partial";
}

std::string table_owner_state(const std::filesystem::path& table, const std::filesystem::path& first_folder) {
  return table.lexically_relative(first_folder).string() + '\n' + table.string();
}

std::optional<RunStatus> read_stored_run(const std::filesystem::path& work_dir) {
  std::optional<RunStatus> status;
  for (const std::size_t rank : ranks_with_folders(work_dir)) {
    const std::optional<StoreSnapshot> snapshot = read_snapshot(rank_folder(work_dir, rank));
    if (!snapshot || snapshot->state.empty()) {
      continue;
    }
    if (!status) {
      status = status_of(*snapshot);
    }
    status->progress.disk_bytes += snapshot->usage.bytes;
    std::uint64_t& peak_bytes = status->census.usage.peak_disk_bytes;
    peak_bytes = std::max(peak_bytes, snapshot->usage.peak_bytes);
  }
  return status;
}

std::optional<RunStatus> read_status(const std::filesystem::path& work_dir) {
  std::optional<RunStatus> status = read_stored_run(work_dir);
  if (status && status->stored->purpose != run_purpose) {
    throw InputError(fmt::format("{} holds a {}, which has no histogram to show", work_dir.string(),
                                 status->stored->purpose));
  }
  return status;
}

Verification verify_run(const std::vector<std::filesystem::path>& work_dirs) {
  if (work_dirs.empty()) {
    throw InputError("there is no folder to verify");
  }
  // On another host than rank 0's, a work folder holds only subfolders.
  const std::vector<std::size_t> ranks = visible_ranks(work_dirs.front());
  Verification verification;
  for (const std::size_t rank : ranks.empty() ? std::vector<std::size_t>{0} : ranks) {
    verify_one_rank(rank_folders(work_dirs, rank), verification);
  }
  return verification;
}

}  // namespace tilecensus
