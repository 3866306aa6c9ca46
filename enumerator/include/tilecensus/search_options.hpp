#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "tilecensus/census.hpp"
#include "tilecensus/cluster.hpp"
#include "tilecensus/compression.hpp"
#include "tilecensus/kernel.hpp"

namespace tilecensus {

enum class Engine {
  block,  ///< the fast search
  plain,  ///< in memory: up to 12! positions, or any puzzle to a max_depth
};

/// As a disk limit, it lifts the one that a checkpoint remembers.
inline constexpr std::uint64_t no_disk_limit = std::numeric_limits<std::uint64_t>::max();

struct SearchOptions {
  /// The last depth to count. Without it, the search runs until a layer is empty.
  std::optional<std::size_t> max_depth;
  /// Folders for the checkpoint and the frontier files; a run found there is resumed. None: stay in memory.
  std::vector<std::filesystem::path> work_dirs;
  /// By default, as many as the CPUs that this process may use. Far more than that are not started.
  std::optional<std::size_t> threads;
  /// By default, half of what the machine and its cgroup allow.
  std::optional<std::uint64_t> memory_bytes;
  /// Throw OutOfSpaceError rather than hold more than this in the work folders. By default, the limit that
  /// the checkpoint remembers. With none, the search leaves a tenth of each disk's free space, or 20 GB if
  /// that is less.
  std::optional<std::uint64_t> disk_limit_bytes;
  Engine engine = Engine::block;
  Kernel kernel = Kernel::automatic;
  Compression compression = Compression::automatic;
  /// Store only one of the positions that the symmetries of the board and the goal take to each other.
  bool symmetry = true;
  /// Each value lays the states out another way, so a second run checks the first. 0 is the tuned one.
  unsigned layout_variant = 0;
  /// The most antipodes to list.
  std::size_t antipode_limit = 1000;
  /// Called when a depth ends and a few times a second: from any thread, but one call at a time.
  std::function<void(const Progress&)> on_progress;
  /// A stop request makes the search commit its work and return.
  std::stop_token stop;
  /// Called with one line for anything that may surprise the user.
  std::function<void(const std::string&)> on_warning = {};
  /// The ranks that share the search. All get the same result.
  Cluster cluster = {};
  /// What the same job holds on disk beside this search. It counts as the search's own.
  std::uint64_t other_disk_bytes = 0;
  /// Where the caller will save the result. The search writes nothing there, but its checkpoint remembers the
  /// folder until it is given another, or an empty path.
  std::optional<std::filesystem::path> out_dir = {};
  /// For checks: the depths that a pass makes before it stores one. By default, the search chooses for each
  /// pass. docs/architecture.md says where a pass has only one depth.
  std::optional<std::size_t> pass_length = {};
};

}  // namespace tilecensus
