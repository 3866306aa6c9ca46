#include "enumerator/status/stored_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "enumerator/cluster/rank_folders.hpp"
#include "storage/records/disk_store.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// The relative path comes first, so that a run and its table may be moved or copied together.
std::optional<std::filesystem::path> unfinished_table(const std::string& notes,
                                                      const std::filesystem::path& first_folder) {
  std::istringstream lines(notes);
  for (std::string line; std::getline(lines, line);) {
    const std::filesystem::path table = (first_folder / line).lexically_normal();
    if (std::error_code ignored; std::filesystem::exists(draft_folder_of(table), ignored)) {
      return table;
    }
  }
  return std::nullopt;
}

}  // namespace

std::filesystem::path draft_folder_of(const std::filesystem::path& table) {
  return table.string() + ".partial";
}

std::string table_notes(const std::filesystem::path& table, const std::filesystem::path& first_folder) {
  return table.lexically_relative(first_folder).string() + '\n' + table.string();
}

std::shared_ptr<const StoredRun> read_stored_run(const std::filesystem::path& work_dir) {
  std::shared_ptr<StoredRun> run;
  std::vector<std::size_t> ranks = rank_subfolders(work_dir);
  ranks.insert(ranks.begin(), 0);
  for (const std::size_t rank : ranks) {
    const std::optional<StoreSnapshot> snapshot = read_snapshot(rank_folder(work_dir, rank));
    if (!snapshot || snapshot->state.empty()) {
      continue;
    }
    if (!run) {
      run = std::make_shared<StoredRun>(
          StoredRun{.state = state_from_text(snapshot->state), .live = snapshot->live});
      run->table = unfinished_table(run->state.notes, snapshot->folders.front());
    }
    run->held_bytes += snapshot->usage.bytes;
    run->state.usage.peak_disk_bytes = std::max(run->state.usage.peak_disk_bytes, snapshot->usage.peak_bytes);
  }
  if (run && run->state.purpose != run_purpose) {
    throw InputError(
        fmt::format("{} holds a {}, which has no histogram to show", work_dir.string(), run->state.purpose));
  }
  return run;
}

}  // namespace tilecensus
