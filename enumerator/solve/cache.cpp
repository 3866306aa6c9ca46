#include "enumerator/solve/cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <thread>
#include <utility>

#include "enumerator/solve/method.hpp"
#include "enumerator/solve/tables/table_file.hpp"
#include "storage/system/disks.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

namespace fs = std::filesystem;

/// Whether both the name and the content show that a cache wrote the file. All else is the user's.
bool is_cache_file(FileSystem& file_system, const fs::path& path) {
  const std::string name = path.filename().string();
  try {
    if (!name.starts_with("tilecensus-") || !fs::is_regular_file(fs::symlink_status(path))) {
      return false;
    }
    const std::unique_ptr<File> file = file_system.open(path, Access::read);
    if (file && name.ends_with(".table")) {
      const Puzzle puzzle = read_table_header(*file, path).puzzle;
      return name == cached_table_name(puzzle) && suits_a_table(puzzle);
    }
    // Release 0.2.0 wrote a database to a draft of the second name.
    std::array<std::uint8_t, database_magic.size()> start{};
    return (name.ends_with(".database") || name.ends_with(".database.tmp")) && file &&
           file->read(0, start) == start.size() && std::ranges::equal(start, database_magic);
  } catch (const DamageError&) {
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

/// An empty file is what a crash leaves, or a copy that has just begun.
void require_name_free(FileSystem& file_system, const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::exists(status) && !(fs::is_regular_file(status) && fs::is_empty(path)) &&
      !is_cache_file(file_system, path)) {
    throw StorageError(fmt::format("'{}' is in the way", path.string()));
  }
}

/// Removes the drafts that nobody holds, and the entries that have been unused longest, until `bytes` more
/// are within the cache's size and leave the disk its reserve.
void evict(const SolverOptions& options, const std::shared_ptr<FileSystem>& file_system,
           std::uint64_t bytes) {
  std::multimap<fs::file_time_type, std::pair<fs::path, std::uint64_t>> entries;
  std::uint64_t held = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(options.cache_dir.value())) {
    const std::string name = file.path().filename().string();
    try {
      if (name.starts_with("tilecensus-") && name.ends_with(".partial")) {
        const Draft removed_as_it_ends(file_system, file.path().parent_path() / file.path().stem());
      } else if (is_cache_file(*file_system, file)) {
        held +=
            entries.emplace(file.last_write_time(), std::pair(file.path(), file.file_size()))->second.second;
      }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is in use, the user's, or gone
    }
  }
  const std::uint64_t usable = usable_bytes(*file_system, *options.cache_dir, held).value_or(unlimited_bytes);
  const std::uint64_t capacity = std::min(options.cache_bytes, held + usable);
  if (bytes > capacity) {
    throw StorageError(fmt::format("the cache has space for only {}", format_size(capacity)));
  }
  for (auto oldest = entries.begin(); held + bytes > capacity; ++oldest) {
    file_system->remove(oldest->second.first);
    held -= oldest->second.second;
  }
}

void build_in_cache(const SolverOptions& options, const CacheEntry& entry, std::uint64_t bytes,
                    const std::function<void(Draft*)>& build) {
  const std::shared_ptr<FileSystem> file_system = posix_file_system();
  const fs::path path = options.cache_dir.value() / entry.name;
  require_name_free(*file_system, path);
  // As the XDG rules ask, only the user may enter a folder that this makes. The draft tells of a failure.
  for (fs::path folder; const fs::path& part : path.parent_path()) {
    ::mkdir((folder /= part).c_str(), S_IRWXU);
  }
  bool has_waited = false;
  Draft draft(file_system, path, [&] {
    if (!std::exchange(has_waited, true)) {
      options.on_note(fmt::format("waiting for another process, which is building '{}'", path.string()));
    }
    throw_if_stopped(options.stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  });
  // Whoever held the draft may have built it.
  if (!find_in_cache(options, entry)) {
    evict(options, file_system, bytes);
    build(&draft);
    require_name_free(*file_system, path);
    draft.publish();
    evict(options, file_system, 0);  // Others may have added entries meanwhile.
  }
}

}  // namespace

bool find_in_cache(const SolverOptions& options, const CacheEntry& entry) {
  try {
    const fs::path path = options.cache_dir.value_or("") / entry.name;
    const bool is_found = options.cache_dir && entry.read(path);
    if (std::error_code ignored; is_found && !fs::is_symlink(path, ignored)) {
      fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    }
    return is_found;
  } catch (const Error&) {
    return false;
  }
}

void find_or_build(const SolverOptions& options, const CacheEntry& entry, std::uint64_t bytes,
                   const std::function<void(Draft*)>& build) {
  if (!options.cache_dir) {
    build(nullptr);
    return;
  }
  try {
    if (!find_in_cache(options, entry)) {
      build_in_cache(options, entry, bytes, build);
    }
  } catch (const std::runtime_error& failure) {
    throw_if_stopped(options.stop);
    if (!find_in_cache(options, entry)) {
      build(nullptr);
      // Only now is it clear that the cache was at fault.
      options.on_note(fmt::format("{} cannot be cached ({})", entry.name, failure.what()));
    }
  }
}

}  // namespace tilecensus
