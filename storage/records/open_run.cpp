// Founds or recovers a run. Every refusal comes before the first change.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "storage/records/disk_store.hpp"
#include "storage/records/frontier_file.hpp"
#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

class RunOpener {
 public:
  explicit RunOpener(const DiskStoreOptions& options) : options_(options), disk_(*options.file_system) {}

  std::unique_ptr<RecordStore> open() && {
    const auto paths = resolve_folders();
    lock_and_find_run(paths);
    if (!is_founded()) {
      refuse_to_found_badly();
      for (const auto& path : paths) {
        disk_.create_folder(path);
      }
      // Another process may have been quicker in a folder that was not there to be locked.
      lock_and_find_run(paths);
    }
    if (!is_founded()) {
      found_run();
    } else if (!resume_run()) {
      return nullptr;
    }
    return make_disk_store(options_, run_, std::move(locks_));
  }

 private:
  [[nodiscard]] bool is_founded() const { return run_.sequence > 0; }

  [[nodiscard]] std::vector<std::filesystem::path> resolve_folders() const {
    if (options_.folders.empty() || options_.folders.size() > most_folders) {
      throw InputError(
          fmt::format("a run takes 1 to {} work folders, not {}", most_folders, options_.folders.size()));
    }
    std::vector<std::filesystem::path> paths;
    for (const auto& folder : options_.folders) {
      if (folder.empty()) {
        throw InputError("the name of a work folder is empty");
      }
      auto path = disk_.resolve(folder);
      if (std::ranges::count(paths, path) > 0) {
        throw InputError(fmt::format("the work folder {} is given twice", path.string()));
      }
      paths.push_back(std::move(path));
    }
    if (options_.read_only && paths.size() == 1) {
      return locate_folders(disk_, survey_folder(disk_, paths.front()));
    }
    return paths;
  }

  /// Takes on the checkpoint that the folders hold, or else a new id.
  void lock_and_find_run(const std::vector<std::filesystem::path>& paths) {
    locks_.resize(paths.size());
    folders_.clear();
    for (std::size_t index = 0; index < paths.size(); ++index) {
      const auto& path = paths[index];
      auto& lock = locks_[index];
      if (!lock && disk_.list(path)) {
        lock = disk_.try_lock(path, options_.read_only ? Access::read : Access::write);
        if (!lock) {
          throw InputError(fmt::format("{} is in use by another process", path.string()));
        }
      }
      folders_.push_back(lock ? survey_folder(disk_, path) : FolderSurvey{.path = path});
    }
    std::random_device device;
    const RunId new_id{std::uniform_int_distribution<std::uint64_t>()(device)};
    run_ = find_checkpoint(disk_, folders_).value_or(Checkpoint{.run = new_id});
  }

  void refuse_to_found_badly() const {
    if (options_.read_only) {
      throw InputError(fmt::format("{} holds no run", folders_.front().path.string()));
    }
    for (const FolderSurvey& folder : folders_) {
      if (folder.is_obstructed) {
        throw InputError(fmt::format(
            "{} is in the way, and belongs to no run there; move it, or choose another work folder",
            (folder.path / checkpoint_name).string()));
      }
    }
  }

  /// Checkpoint 0 claims the run's id, and is founded anew if it is found. Labels follow it, so that any file
  /// of a run without a checkpoint is a sign of damage. Checkpoint 1 says that every folder has its label.
  void found_run() {
    std::stable_partition(folders_.begin(), folders_.end(),
                          [](const FolderSurvey& one) { return one.checkpoint.has_value(); });
    run_ = {.run = run_.run, .folders = folder_paths()};
    remove_files_except({});
    write_checkpoint_file(disk_, run_.folders.front() / checkpoint_name, run_);
    write_labels();
    run_.sequence = 1;
    write_checkpoint_file(disk_, run_.folders.front() / checkpoint_name, run_);
  }

  bool resume_run() {
    if (options_.accept && !run_.state.empty()) {
      options_.accept(run_.state);
    }
    folders_ = order_folders(run_, std::move(folders_));
    run_.folders = folder_paths();
    const bool has_moved = check_labels();
    if (!check_frontier_files()) {
      return false;
    }
    if (!options_.read_only) {
      remove_leftovers();
      if (has_moved) {
        write_labels();
      }
    }
    return true;
  }

  /// Returns whether any label tells of former places.
  [[nodiscard]] bool check_labels() const {
    bool has_moved = false;
    for (std::size_t index = 0; index < folders_.size(); ++index) {
      const Checkpoint label = read_checkpoint_file(disk_, label_path(run_, index));
      if (label.run != run_.run || label.sequence != 0) {
        throw_damage(label_path(run_, index), "it is not this run's label");
      }
      has_moved = has_moved || label.folders != run_.folders;
    }
    return has_moved;
  }

  [[nodiscard]] bool check_frontier_files() const {
    std::map<FileNumber, std::vector<StoredRecord>> records;
    for (const StoredRecord& record : run_.records) {
      records[record.file].push_back(record);
    }
    return std::ranges::all_of(run_.files, [&](const FrontierFile& file) {
      return check_frontier_file(*open_frontier_file(file, Access::read), run_.run, file,
                                 std::move(records[file.number]), options_.cancelled);
    });
  }

  void remove_leftovers() const {
    // A killed process may have left this checkpoint visible but not durable, and the one before needs more.
    disk_.sync_folder(run_.folders.front());
    std::set<std::filesystem::path> needed;
    for (std::size_t index = 0; index < folders_.size(); ++index) {
      needed.insert(label_path(run_, index));
    }
    for (const FrontierFile& file : run_.files) {
      needed.insert(frontier_path(run_, file));
      if (const auto opened = open_frontier_file(file, Access::write); opened->size() > file.length) {
        opened->truncate(file.length);
      }
    }
    remove_files_except(needed);
  }

  void remove_files_except(const std::set<std::filesystem::path>& needed) const {
    for (const FolderSurvey& folder : folders_) {
      for (const RunFileName& name : folder.run_files) {
        if (const auto path = folder.path / name.text(); name.run == run_.run && !needed.contains(path)) {
          disk_.remove(path);
        }
      }
    }
  }

  void write_labels() const {
    for (std::size_t index = 0; index < folders_.size(); ++index) {
      write_checkpoint_file(disk_, label_path(run_, index), label_of(run_));
    }
  }

  [[nodiscard]] std::unique_ptr<File> open_frontier_file(const FrontierFile& file, Access access) const {
    auto opened = disk_.open(frontier_path(run_, file), access);
    if (!opened) {
      throw_damage(frontier_path(run_, file), "it is missing, or the checkpoint is stale");
    }
    return opened;
  }

  [[nodiscard]] std::vector<std::filesystem::path> folder_paths() const {
    std::vector<std::filesystem::path> paths(folders_.size());
    std::ranges::transform(folders_, paths.begin(), &FolderSurvey::path);
    return paths;
  }

  const DiskStoreOptions& options_;
  FileSystem& disk_;
  FolderLocks locks_;
  std::vector<FolderSurvey> folders_;
  Checkpoint run_;
};

}  // namespace

std::unique_ptr<RecordStore> open_disk_store(const DiskStoreOptions& options) {
  return RunOpener(options).open();
}

std::optional<StoreSnapshot> read_snapshot(const std::filesystem::path& folder, FileSystem& file_system) {
  std::vector<FolderSurvey> surveys{survey_folder(file_system, file_system.resolve(folder))};
  StoreSnapshot snapshot;
  snapshot.folders = locate_folders(file_system, surveys.front());
  for (const auto& other : snapshot.folders) {
    if (other != surveys.front().path) {
      surveys.push_back(survey_folder(file_system, other));
    }
  }
  auto checkpoint = find_checkpoint(file_system, surveys);
  if (!checkpoint) {
    return std::nullopt;
  }
  snapshot.state = std::move(checkpoint->state);
  for (const FrontierFile& file : checkpoint->files) {
    snapshot.usage.bytes += file.length;
  }
  snapshot.usage.peak_bytes = checkpoint->peak_bytes;
  snapshot.live = file_system.has_writer(surveys.front().path);
  return snapshot;
}

}  // namespace tilecensus
