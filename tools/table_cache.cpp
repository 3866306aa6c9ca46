#include "tools/table_cache.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "enumerator/search/table_builder.hpp"
#include "enumerator/search/table_list.hpp"
#include "tilecensus/errors.hpp"
#include "tools/console.hpp"
#include "tools/stop_watcher.hpp"
#include "tools/work_folder.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::size_t most_cached_cells = 12;

/// The XDG rules ignore a path that is empty or relative.
std::optional<std::filesystem::path> folder_from_environment(const char* variable) {
  const char* const value = std::getenv(variable);
  if (value == nullptr || !std::filesystem::path(value).is_absolute()) {
    return std::nullopt;
  }
  return value;
}

std::optional<std::filesystem::path> cache_path(const Puzzle& puzzle) {
  const std::string name = default_work_folder(puzzle).string() + ".table";
  if (const auto cache = folder_from_environment("XDG_CACHE_HOME")) {
    return *cache / "tilecensus" / name;
  }
  if (const auto home = folder_from_environment("HOME")) {
    return *home / ".cache" / "tilecensus" / name;
  }
  return std::nullopt;
}

std::unique_ptr<FolderLock> wait_for_lock(FileSystem& file_system, const std::filesystem::path& folder) {
  while (true) {
    if (std::unique_ptr<FolderLock> lock = file_system.try_lock(folder, Access::write)) {
      return lock;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

class TemporaryFolder {
 public:
  TemporaryFolder() : path_((std::filesystem::temp_directory_path() / "tilecensus-XXXXXX").string()) {
    if (::mkdtemp(path_.data()) == nullptr) {
      throw_file_error(errno, "create the folder", path_);
    }
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::filesystem::path path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace

CachedTable::CachedTable(Puzzle puzzle, bool quiet)
    : puzzle_(std::move(puzzle)), component_(puzzle_), quiet_(quiet) {}

std::optional<Solution> CachedTable::solve(const Position& position) {
  if (!component_.contains(position)) {
    return std::nullopt;
  }
  if (puzzle_.cells() > most_cached_cells && component_.size() > most_listed_states) {
    throw InputError(
        fmt::format("the puzzle has {} cells, and above {} it needs --table: 'tilecensus run --save-table "
                    "FILE' writes one",
                    puzzle_.cells(), most_cached_cells));
  }
  try {
    if (table_) {
      return table_->solve(position);
    }
  } catch (const DamageError&) {
    table_.reset();
  }
  const std::optional<std::filesystem::path> path = cache_path(puzzle_);
  try {
    if (path && !solves(*path, position)) {
      build_in_cache(*path, position);
    }
  } catch (const std::runtime_error& error) {
    if (!quiet_) {
      print_note(fmt::format("the table cannot be cached ({})", error.what()));
    }
  }
  if (!table_) {
    build_for_now();
  }
  return table_->solve(position);
}

/// Takes the table at `path`, if it is this puzzle's and is sound as far as this position needs it.
bool CachedTable::solves(const std::filesystem::path& path, const Position& position) {
  try {
    DistanceTable table(path);
    if (table.puzzle() == puzzle_ && table.solve(position)) {
      table_ = std::move(table);
    }
  } catch (const Error&) {
    table_.reset();
  }
  return table_.has_value();
}

void CachedTable::build(const std::filesystem::path& path) {
  if (!quiet_) {
    print_note(fmt::format("building the table '{}'", path.string()));
  }
  const StopWatcher watcher(std::nullopt);
  SearchOptions options;
  options.stop = watcher.token();
  if (!enumerate_with_table(puzzle_, options, path).complete()) {
    throw BuildStopped();
  }
  table_.emplace(path);
}

void CachedTable::build_in_cache(const std::filesystem::path& path, const Position& position) {
  const std::shared_ptr<FileSystem> file_system = posix_file_system();
  file_system->create_folder(path.parent_path());
  const std::unique_ptr<FolderLock> lock = wait_for_lock(*file_system, path.parent_path());
  // Whoever held the lock may have built it.
  if (!solves(path, position)) {
    file_system->remove(path);
    build(path);
  }
}

/// The open file outlives its name.
void CachedTable::build_for_now() {
  const TemporaryFolder folder;
  build(folder.path() / "table");
}

}  // namespace tilecensus::tools
