#include "tools/disk_room.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <random>
#include <vector>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/coding_costs.hpp"
#include "enumerator/search/runs.hpp"
#include "enumerator/search/stopwatch.hpp"
#include "enumerator/search/trial.hpp"
#include "storage/file_system.hpp"
#include "tilecensus/errors.hpp"
#include "tools/quantities.hpp"

namespace tilecensus::tools {
namespace {

/// For each disk, one folder that exists: a work folder, or its nearest ancestor.
std::map<dev_t, std::filesystem::path> folders_by_disk(const SearchOptions& options) {
  std::map<dev_t, std::filesystem::path> disks;
  for (const std::filesystem::path& folder : options.work_dirs) {
    std::filesystem::path nearest = posix_file_system()->resolve(folder);
    struct stat status {};
    while (::stat(nearest.c_str(), &status) != 0 && nearest.has_relative_path()) {
      nearest = nearest.parent_path();
    }
    disks.emplace(status.st_dev, nearest);
  }
  return disks;
}

DiskRates probe_one_disk(FileSystem& file_system, const std::filesystem::path& folder) {
  constexpr std::size_t chunk_bytes = std::size_t{4} << 20;
  constexpr std::uint64_t piece_bytes = std::uint64_t{32} << 20;
  constexpr std::uint64_t most_rounds = 8;
  constexpr double probe_seconds = 0.5;
  // Noise, since a file system may compress.
  std::vector<std::uint8_t> chunk(chunk_bytes);
  std::ranges::generate(chunk, [random = std::minstd_rand(std::random_device()())]() mutable {
    return static_cast<std::uint8_t>(random());
  });

  const std::filesystem::path name = folder / fmt::format(".tilecensus-probe-{}", getpid());
  const std::unique_ptr<File> file = file_system.create(name);
  file_system.remove(name);
  // Each round writes and syncs one piece, `stride` bytes after the one before.
  const auto rate_of = [&](std::uint64_t stride) {
    const Stopwatch watch;
    std::uint64_t rounds = 0;
    do {
      for (std::uint64_t offset = 0; offset < piece_bytes; offset += chunk_bytes) {
        file->write(rounds * stride + offset, {}, chunk);
        file->start_sync();
      }
      file->sync();
    } while (++rounds < most_rounds && watch.seconds() < probe_seconds);
    return static_cast<double>(rounds * piece_bytes) / watch.seconds();
  };
  return {.growing = rate_of(piece_bytes), .refilling = rate_of(0)};
}

/// Whether the peak exceeds the room even if it is only this share of the estimate.
bool exceeds(const Forecast& forecast, std::uint64_t threshold, const DiskRoom& room, double share) {
  return share * forecast.peak_bytes(threshold, room.next_depth) >
         static_cast<double>(room.available_bytes());
}

}  // namespace

DiskRoom disk_room(const Puzzle& puzzle, const SearchOptions& options) {
  DiskRoom room;
  for (const auto& [disk, folder] : folders_by_disk(options)) {
    room.free_bytes += posix_file_system()->free_bytes(folder);
  }
  if (const std::optional<RunStatus> status = read_status(options.work_dirs.front())) {
    room.held_bytes = status->progress.disk_bytes;
    room.next_depth = status->progress.depth;
    room.complete = status->census.complete();
    room.foreign = status->puzzle != puzzle;
  }
  return room;
}

std::optional<DiskRates> probe_disks(const SearchOptions& options) {
  // Below this much free space, the probe itself could get in a run's way.
  constexpr std::uint64_t least_free_bytes = std::uint64_t{1} << 30;
  const std::shared_ptr<FileSystem> file_system = posix_file_system();
  DiskRates total;
  try {
    for (const auto& [disk, folder] : folders_by_disk(options)) {
      if (file_system->free_bytes(folder) < least_free_bytes) {
        return std::nullopt;
      }
      const DiskRates rates = probe_one_disk(*file_system, folder);
      total = {.growing = total.growing + rates.growing, .refilling = total.refilling + rates.refilling};
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return total;
}

std::optional<std::size_t> deepest_fit(const Forecast& forecast, std::uint64_t threshold, std::size_t first,
                                       std::uint64_t bytes) {
  std::size_t depth = first;
  while (depth < forecast.depths() && forecast.held_bytes(depth, threshold) <= static_cast<double>(bytes)) {
    ++depth;
  }
  return depth > first ? std::optional(depth - 1) : std::nullopt;
}

void require_disk_room(const Puzzle& puzzle, const SearchOptions& options, std::size_t ranks) {
  // The true peak over the estimate: at most, after the shortest trial; at least, after a longer one.
  constexpr double most_after_a_glance = 4;
  constexpr double least_after_a_trial = 0.8;
  constexpr double trial_seconds = 1;

  DiskRoom room;
  try {
    room = disk_room(puzzle, options);
  } catch (const Error&) {
    return;  // The search meets the same fault, and says best what to do about it.
  }
  room.free_bytes *= ranks;
  room.held_bytes *= ranks;
  const bool two_bits_a_state_fit = Component(puzzle).size() / 4 <= room.available_bytes();
  const std::uint64_t tightest = options.compression == Compression::fast ? always_fast : always_small;
  if (room.complete || room.foreign || two_bits_a_state_fit ||
      !exceeds(run_trial(puzzle, options, 0).forecast, tightest, room, most_after_a_glance)) {
    return;
  }
  const Forecast forecast = run_trial(puzzle, options, trial_seconds).forecast;
  const bool may_vote =
      options.compression == Compression::automatic || options.compression == Compression::smallest;
  const double saving = may_vote ? usual_ratios[Coding::voted] / usual_ratios[Coding::small] : 1;
  if (options.stop.stop_requested() || !exceeds(forecast, tightest, room, saving * least_after_a_trial)) {
    return;
  }
  const auto needed = static_cast<std::uint64_t>(saving * forecast.peak_bytes(tightest, room.next_depth));
  const auto depth = deepest_fit(forecast, tightest, room.next_depth, room.available_bytes());
  throw InputError(fmt::format(
      "this job needs an estimated {} ({} bytes) of disk, but {} ({} bytes) is free for '{}'{}: "
      "{}, and --force "
      "starts it anyway",
      format_size(needed), needed, format_size(room.available_bytes()), room.available_bytes(),
      options.work_dirs.front().string(), ranks > 1 ? fmt::format(" on {} disks like this one", ranks) : "",
      depth ? fmt::format("--max-depth {} should fit", *depth) : "no further depth would fit"));
}

}  // namespace tilecensus::tools
