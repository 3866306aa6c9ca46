#include "enumerator/search/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/rank_folders.hpp"
#include "enumerator/search/search_state.hpp"
#include "storage/disk_store.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// On another host than rank 0's, the work folder holds only subfolders.
std::vector<std::size_t> ranks_in(const std::filesystem::path& work_dir) {
  const std::vector<std::size_t> ranks = visible_ranks(work_dir);
  return ranks.empty() ? std::vector<std::size_t>{0} : ranks;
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
  Workshop workshop(state.puzzle, state.layout, options, *store);

  const std::vector<RecordInfo> records = store->list();
  decode_records(workshop, records);
  for (const RecordInfo& record : records) {
    const bool is_latest_ball = record.id.set + 1 == state.by_blank.size() && !state.complete;
    if (is_latest_ball && (record.id.index >= state.slice_counts.size() ||
                           state.slice_counts[record.id.index] != record.count)) {
      throw DamageError(fmt::format(
          "slice {} of depth {} in {} is not the one that was counted: start again in an empty folder",
          record.id.index, record.id.set, work_dirs.front().string()));
    }
    ++verification.records;
    verification.bytes += record.stored_bytes;
  }
  if (verification.ranks_checked++ == 0) {
    verification.ranks = state.ranks;
  }
}

}  // namespace

std::string kernel_name(Kernel wanted) {
  const Kernel kernel = resolve_kernel(wanted);
  if (kernel == Kernel::avx512) {
    return "avx512";
  }
  return kernel == Kernel::avx2 ? "avx2" : "portable";
}

std::optional<RunStatus> read_status(const std::filesystem::path& work_dir) {
  const std::vector<std::size_t> ranks = ranks_in(work_dir);
  const std::optional<StoreSnapshot> snapshot = read_snapshot(rank_folder(work_dir, ranks.front()));
  if (!snapshot || snapshot->state.empty()) {
    return std::nullopt;
  }
  const SearchState state = state_from_text(snapshot->state);
  if (state.purpose != "run") {
    throw InputError(
        fmt::format("{} holds a {}, which has no histogram to show", work_dir.string(), state.purpose));
  }
  RunStatus status{.puzzle = state.puzzle,
                   .census = census_of(state, std::nullopt),
                   .depths = state.depths,
                   .progress = progress_of(state),
                   .live = snapshot->live,
                   .ranks = state.ranks};
  status.progress.disk_bytes = snapshot->usage.bytes;
  std::uint64_t& peak_bytes = status.census.usage.peak_disk_bytes;
  peak_bytes = std::max(peak_bytes, snapshot->usage.peak_bytes);
  for (const std::size_t rank : std::span(ranks).subspan(1)) {
    status.progress.disk_bytes +=
        read_snapshot(rank_folder(work_dir, rank)).value_or(StoreSnapshot()).usage.bytes;
  }
  return status;
}

Verification verify_run(const std::vector<std::filesystem::path>& work_dirs) {
  Verification verification;
  for (const std::size_t rank : ranks_in(work_dirs.front())) {
    verify_one_rank(rank_folders(work_dirs, rank), verification);
  }
  return verification;
}

}  // namespace tilecensus
