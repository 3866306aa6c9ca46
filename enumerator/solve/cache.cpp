#include "enumerator/solve/cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <thread>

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
    if (name.ends_with(".table")) {
      const Puzzle puzzle = TableFile(file_system, path).header().puzzle;
      return name == cached_table_name(puzzle) && suits_a_table(puzzle);
    }
    // Release 0.2.0 wrote a database to a draft of the second name.
    const std::unique_ptr<File> file = file_system.open(path, Access::read);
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

/// As the XDG rules ask, only the user may enter a folder that this makes. The first write tells of a
/// failure.
void create_private_folder(const fs::path& folder) {
  fs::path partial;
  for (const fs::path& part : folder) {
    ::mkdir((partial /= part).c_str(), S_IRWXU);
  }
}

void build_in_cache(const SolverOptions& options, const CacheEntry& entry, std::uint64_t bytes,
                    const std::function<void(Draft*)>& build) {
  const std::shared_ptr<FileSystem> file_system = posix_file_system();
  const fs::path path = options.cache_dir.value() / entry.name;
  require_name_free(*file_system, path);
  create_private_folder(path.parent_path());
  std::optional<Draft> draft;
  for (bool has_waited = false; !draft; has_waited = true) {
    try {
      draft.emplace(file_system, path);
    } catch (const DraftInUseError&) {
      if (!has_waited) {
        options.on_note(fmt::format("waiting for another process, which is building '{}'", path.string()));
      }
      throw_if_stopped(options.stop);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
  // Whoever held the draft may have built it.
  if (!find_in_cache(options, entry)) {
    draft->clear();
    evict(options, file_system, bytes);
    build(&*draft);
    require_name_free(*file_system, path);
    draft->publish();
    evict(options, file_system, 0);  // Others may have added entries meanwhile.
  }
}

}  // namespace

bool find_in_cache(const SolverOptions& options, const CacheEntry& entry) {
  try {
    if (!options.cache_dir || !entry.read(*options.cache_dir / entry.name)) {
      return false;
    }
  } catch (const Error&) {
    return false;
  }
  const fs::path path = *options.cache_dir / entry.name;
  if (std::error_code ignored; !fs::is_symlink(path, ignored)) {
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  }
  return true;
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
