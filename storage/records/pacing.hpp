#pragma once

#include <algorithm>
#include <cstdint>

namespace tilecensus {

/// The sizes by which the disk store trades space for time. All follow from the most that the records ever
/// took, because a run needs that much disk anyway.
struct CommitPacing {
  std::uint64_t step = 0;        ///< is written, or dies, between two commits
  std::uint64_t file_bytes = 0;  ///< fill a new file
  std::uint64_t wait_above = 0;  ///< with more in the files, writers wait for dead files
  std::uint64_t shed_above = 0;  ///< with more in the files, spares and tails are given up
};

constexpr CommitPacing pacing_for(std::uint64_t peak_live_bytes, std::uint64_t checkpoint_bytes,
                                  std::uint64_t least_step) {
  // A commit's fixed cost is small beside writing an ample step, so large sets afford more commits.
  constexpr std::uint64_t ample_step = std::uint64_t{48} << 20;
  constexpr std::uint64_t least_steps_per_set = 40;
  constexpr std::uint64_t most_steps_per_set = 256;
  constexpr std::uint64_t least_step_in_checkpoints = 4;
  constexpr std::uint64_t steps_of_slack = 3;
  constexpr std::uint64_t files_per_step = 8;

  const std::uint64_t fraction =
      std::clamp(ample_step, peak_live_bytes / most_steps_per_set, peak_live_bytes / least_steps_per_set);
  const std::uint64_t step = std::max({least_step, fraction, least_step_in_checkpoints * checkpoint_bytes});
  const std::uint64_t wait_above = peak_live_bytes + steps_of_slack * step;
  return {.step = step,
          .file_bytes = std::max(least_step, step / files_per_step),
          .wait_above = wait_above,
          .shed_above = wait_above + step / 4};
}

}  // namespace tilecensus
