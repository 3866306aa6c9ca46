#include "tilecensus/status.hpp"

#include "enumerator/status/stored_run.hpp"

namespace tilecensus {

std::optional<RunStatus> read_status(const std::filesystem::path& work_dir) {
  const std::shared_ptr<const StoredRun> run = read_stored_run(work_dir);
  if (!run) {
    return std::nullopt;
  }
  const SearchState& state = run->state;
  RunStatus status{.puzzle = state.puzzle,
                   .census = census_of(state, std::nullopt),
                   .depths = state.depths,
                   .progress = progress_of(state),
                   .live = run->live,
                   .ranks = state.ranks,
                   .table = run->table,
                   .stored = run,
                   .disk_limit_bytes = state.disk_limit_bytes,
                   .out_dir = state.out_dir};
  status.progress.disk_bytes = run->held_bytes;
  if (!state.complete && state.max_depth && *state.max_depth < state.next_depth()) {
    status.census.outcome = Outcome::depth_reached;
    status.progress.seconds_left.reset();
  }
  return status;
}

}  // namespace tilecensus
