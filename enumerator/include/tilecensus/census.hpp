// What a search reports while it runs, and what it returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

inline constexpr std::size_t max_pass_length = 16;

/// What one depth found and cost. Times in stages are summed over the threads. A pass makes one or more
/// depths and stores only the last. Its times are divided among its depths by their packed bytes.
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
  std::uint64_t packed_bytes = 0;  ///< the size of the set that this depth made, before compression
  std::size_t pass_length = 1;     ///< the depths of the pass that this one ended; 0 if it ended none
};

/// A figure for a log. The name ends in "_s" for seconds; all others count bytes.
struct Measurement {
  std::string name;
  double value = 0;
};

/// Where a running search stands.
struct Progress {
  std::size_t depth = 0;     ///< the depth being searched, or the first of several
  double share_done = 0;     ///< of those depths, from 0 to 1
  std::uint64_t states = 0;  ///< in the finished depths
  double states_per_second = 0;
  std::uint64_t disk_bytes = 0;
  std::optional<double> seconds_left;   ///< for the whole run; an estimate
  std::optional<DepthReport> finished;  ///< set once for each depth, when it ends
  /// More figures of the finished depth, for people to read. A later release may give others.
  std::vector<Measurement> details = {};
  std::size_t last_depth = 0;  ///< the last of the depths being searched
};

enum class Outcome {
  complete,       ///< the search saw an empty layer
  depth_reached,  ///< it ended at max_depth
  stopped,        ///< it was asked to stop, or the plain engine reached its memory budget
};

/// What a search used. A resumed run includes its earlier parts, as far as they were committed.
struct Usage {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_disk_bytes = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::size_t threads = 0;
  std::string kernel;  ///< "avx512", "avx2", "neon", "portable", or "plain" for the plain engine
  std::string layout;  ///< where the block engine stored each state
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
  /// The mean distance from the goal, if complete.
  [[nodiscard]] std::optional<double> mean_distance() const;
};

/// The value of "schema" in all JSON that this project writes.
inline constexpr int json_schema = 1;

/// One JSON object on one line, with the fields that docs/commands.md lists.
std::string to_json(const Puzzle& puzzle, const Census& census);

}  // namespace tilecensus
