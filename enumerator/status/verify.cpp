#include <fmt/format.h>

#include <algorithm>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/search/ball_reader.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/status.hpp"

namespace tilecensus {
namespace {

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

  const std::vector<RecordInfo> records = store->list();
  decode_records(workers, records);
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
