#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

enum class Engine {
  block,  ///< the fast search
  plain,  ///< the textbook search: in memory, up to 12 cells
};

/// The instruction set of the block engine's inner loops. All give the same counts and the same files.
enum class Kernel { automatic, avx512, avx2, portable };

/// How hard frontier files are compressed. `automatic` takes the quickest mix of the others that fits.
enum class Compression { automatic, fast, small, smallest };

/// What one depth found and cost. Times in stages are summed over the threads.
struct DepthReport {
  std::size_t depth = 0;
  std::uint64_t states = 0;         ///< at exactly this depth
  std::uint64_t ball_bytes = 0;     ///< the stored size of the set that this depth wrote
  std::uint64_t decoded_bytes = 0;  ///< stored bytes read and decoded
  std::uint64_t tasks = 0;          ///< independent pieces of work
  double wall_seconds = 0;
  double serial_seconds = 0;  ///< the part of the wall time in which only one thread could work
  double kernel_seconds = 0;
  double codec_seconds = 0;
  double io_seconds = 0;           ///< reading, writing and waiting for the disk
  std::uint64_t packed_bytes = 0;  ///< the size of the set that this depth wrote, before compression
};

/// Where a running search stands.
struct Progress {
  std::size_t depth = 0;     ///< the depth being searched
  double share_done = 0;     ///< of that depth, from 0 to 1
  std::uint64_t states = 0;  ///< in the finished depths
  double states_per_second = 0;
  std::uint64_t disk_bytes = 0;
  std::optional<double> seconds_left;   ///< for the whole run; an estimate
  std::optional<DepthReport> finished;  ///< set once for each depth, when it ends
};

struct SearchOptions {
  /// The last depth to count. Without it, the search runs until a layer is empty.
  std::optional<std::size_t> max_depth;
  /// Folders for the checkpoint and the frontier files; a run found there is resumed. None: stay in memory.
  std::vector<std::filesystem::path> work_dirs;
  /// By default, as many as the CPUs that this process may use.
  std::optional<std::size_t> threads;
  /// By default, a share of what the machine and its cgroup allow.
  std::optional<std::uint64_t> memory_bytes;
  /// Throw OutOfSpaceError rather than hold more than this in the work folders.
  std::optional<std::uint64_t> disk_limit_bytes;
  Engine engine = Engine::block;
  Kernel kernel = Kernel::automatic;
  Compression compression = Compression::automatic;
  /// Store one of each pair of mirror images, where the board and the goal have a mirror.
  bool symmetry = true;
  /// Each value ranks the states another way, so a second run checks the first. 0 is the tuned one.
  unsigned layout_variant = 0;
  /// The most antipodes to list.
  std::size_t antipode_limit = 1000;
  /// Called when a depth ends and a few times a second: from any thread, but one call at a time.
  std::function<void(const Progress&)> on_progress;
  /// A stop request makes the search commit its work and return.
  std::stop_token stop;
};

enum class Outcome {
  complete,       ///< the search saw an empty layer
  depth_reached,  ///< it ended at max_depth
  stopped,        ///< it was asked to stop
};

/// What a search used. A resumed run includes its earlier parts, as far as they were committed.
struct Usage {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_disk_bytes = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::size_t threads = 0;
  std::string kernel;  ///< "avx512", "avx2", "portable", or "plain" for the plain engine
  std::string layout;  ///< how the block engine ranked the states
};

/// The result of a search.
struct Census {
  Outcome outcome = Outcome::stopped;
  /// The states at each finished depth, from 0. It never holds the empty layer.
  std::vector<std::uint64_t> histogram;
  /// The same, split by the blank's cell: by_blank[depth][cell].
  std::vector<std::vector<std::uint64_t>> by_blank;
  /// The first of the farthest positions in numerical order, if complete. The last layer is their count.
  std::vector<Position> antipodes;
  Usage usage;

  [[nodiscard]] bool complete() const { return outcome == Outcome::complete; }
  [[nodiscard]] std::uint64_t states() const;
  /// God's number, if complete.
  [[nodiscard]] std::optional<std::size_t> radius() const;
};

/// Searches the goal's component breadth first. Throws the errors of errors.hpp.
Census enumerate(const Puzzle& puzzle, const SearchOptions& options = {});

}  // namespace tilecensus
