#include "storage/records/open_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "storage/records/frontier_file.hpp"
#include "storage/records/run_files.hpp"
#include "storage/records/run_finder.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

RunId draw_run_id() {
  std::random_device device;
  return RunId{std::uniform_int_distribution<std::uint64_t>()(device)};
}

class RunOpener {
 public:
  explicit RunOpener(const DiskStoreOptions& options) : options_(options), disk_(*options.file_system) {}

  std::optional<OpenRun> open() && {
    const auto paths = resolve_folders();
    auto found = lock_and_survey(paths);
    if (!is_founded(found)) {
      refuse_to_found_badly(paths.front());
      for (const auto& path : paths) {
        disk_.create_folder(path);
      }
      // Another process may have been quicker in a folder that was not there to be locked.
      found = lock_and_survey(paths);
    }
    if (!is_founded(found)) {
      found_run(found ? found->run : draw_run_id());
    } else if (found && !resume_run(std::move(*found))) {
      return std::nullopt;
    }
    return std::move(run_);
  }

 private:
  static bool is_founded(const std::optional<Checkpoint>& found) { return found && found->sequence > 0; }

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
      if (std::find(paths.begin(), paths.end(), path) != paths.end()) {
        throw InputError(fmt::format("the work folder {} is given twice", path.string()));
      }
      paths.push_back(std::move(path));
    }
    if (options_.read_only && paths.size() == 1) {
      return locate_folders(disk_, survey_folder(disk_, paths.front()));
    }
    return paths;
  }

  std::optional<Checkpoint> lock_and_survey(const std::vector<std::filesystem::path>& paths) {
    run_.locks.resize(paths.size());
    folders_.assign(paths.size(), {});
    for (std::size_t index = 0; index < paths.size(); ++index) {
      const auto& path = paths[index];
      auto& lock = run_.locks[index];
      folders_[index].path = path;
      if (!lock && disk_.list(path)) {
        lock = disk_.try_lock(path, options_.read_only ? Access::read : Access::write);
        if (!lock) {
          throw InputError(fmt::format("{} is in use by another process", path.string()));
        }
      }
      if (lock) {
        folders_[index] = survey_folder(disk_, path);
      }
    }
    return find_checkpoint(disk_, folders_);
  }

  void refuse_to_found_badly(const std::filesystem::path& first) const {
    if (options_.read_only) {
      throw InputError(fmt::format("{} holds no run", first.string()));
    }
    for (const FolderSurvey& folder : folders_) {
      if (!folder.checkpoint && std::ranges::count(folder.names, checkpoint_name) > 0) {
        throw InputError(fmt::format(
            "{} is in the way, and belongs to no run there; move it, or choose another work folder",
            (folder.path / checkpoint_name).string()));
      }
    }
  }

  /// Checkpoint 0 claims the run's id, and is founded anew if it is found. Labels follow it, so that any file
  /// of a run without a checkpoint is a sign of damage. Checkpoint 1 says that every folder has its label.
  void found_run(RunId id) {
    std::stable_partition(folders_.begin(), folders_.end(),
                          [](const FolderSurvey& folder) { return folder.checkpoint.has_value(); });
    Checkpoint& checkpoint = run_.checkpoint;
    checkpoint.run = id;
    checkpoint.folders = folder_paths();
    remove_files_except({});
    write_checkpoint();
    for (std::size_t index = 0; index < folders_.size(); ++index) {
      write_label(index);
    }
    checkpoint.sequence = 1;
    write_checkpoint();
  }

  bool resume_run(Checkpoint found) {
    if (options_.accept && !found.state.empty()) {
      options_.accept(found.state);
    }
    folders_ = order_folders(found, std::move(folders_));
    run_.checkpoint = std::move(found);
    run_.checkpoint.folders = folder_paths();
    const auto outdated_labels = check_labels();
    if (!check_frontier_files()) {
      return false;
    }
    if (!options_.read_only) {
      remove_leftovers();
      for (const std::size_t index : outdated_labels) {
        write_label(index);
      }
    }
    return true;
  }

  /// Returns the folders whose labels are intact but tell of former places.
  [[nodiscard]] std::vector<std::size_t> check_labels() const {
    std::vector<std::size_t> outdated;
    for (std::size_t index = 0; index < folders_.size(); ++index) {
      const Checkpoint label = read_checkpoint_file(disk_, label_path(index));
      if (label.run != run_.checkpoint.run || label.sequence != 0) {
        throw_damage(label_path(index), "it is not this run's label");
      }
      if (label.folders != run_.checkpoint.folders) {
        outdated.push_back(index);
      }
    }
    return outdated;
  }

  [[nodiscard]] bool check_frontier_files() const {
    std::map<FileNumber, std::vector<StoredRecord>> records;
    for (const StoredRecord& record : run_.checkpoint.records) {
      records[record.file].push_back(record);
    }
    for (const FrontierFile& file : run_.checkpoint.files) {
      ExpectedFile expected{run_.checkpoint.run, frontier_path(file), file, std::move(records[file.number])};
      if (!check_frontier_file(*open_frontier_file(file, Access::read), std::move(expected),
                               options_.cancelled)) {
        return false;
      }
    }
    return true;
  }

  void remove_leftovers() const {
    const Checkpoint& checkpoint = run_.checkpoint;
    // A killed process may have left this checkpoint visible but not durable, and the one before needs more.
    if (options_.sync) {
      disk_.sync_folder(checkpoint.folders.front());
    }
    std::set<std::filesystem::path> needed;
    for (std::size_t index = 0; index < folders_.size(); ++index) {
      needed.insert(label_path(index));
    }
    for (const FrontierFile& file : checkpoint.files) {
      needed.insert(frontier_path(file));
      if (const auto opened = open_frontier_file(file, Access::write); opened->size() > file.length) {
        opened->truncate(file.length);
      }
    }
    remove_files_except(needed);
  }

  void remove_files_except(const std::set<std::filesystem::path>& needed) const {
    for (const FolderSurvey& folder : folders_) {
      for (const RunFileName& name : folder.run_files) {
        if (const auto path = folder.path / name.text();
            name.run == run_.checkpoint.run && !needed.contains(path)) {
          disk_.remove(path);
        }
      }
    }
  }

  void write_checkpoint() const { write(folders_.front().path / checkpoint_name, run_.checkpoint); }

  void write_label(std::size_t folder) const {
    Checkpoint label;
    label.run = run_.checkpoint.run;
    label.folders = run_.checkpoint.folders;
    write(label_path(folder), label);
  }

  void write(const std::filesystem::path& path, const Checkpoint& content) const {
    replace_run_file(disk_, content.run, path, encode_checkpoint(content), options_.sync);
  }

  [[nodiscard]] std::unique_ptr<File> open_frontier_file(const FrontierFile& file, Access access) const {
    auto opened = disk_.open(frontier_path(file), access);
    if (!opened) {
      throw_damage(frontier_path(file), "it is missing, or the checkpoint is stale");
    }
    return opened;
  }

  [[nodiscard]] std::vector<std::filesystem::path> folder_paths() const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(folders_.size());
    for (const FolderSurvey& folder : folders_) {
      paths.push_back(folder.path);
    }
    return paths;
  }

  [[nodiscard]] std::filesystem::path label_path(std::size_t folder) const {
    return folders_[folder].path / label_name(run_.checkpoint.run, folder).text();
  }

  [[nodiscard]] std::filesystem::path frontier_path(const FrontierFile& file) const {
    return folders_[file.folder].path / frontier_name(run_.checkpoint.run, file.number).text();
  }

  const DiskStoreOptions& options_;
  FileSystem& disk_;
  std::vector<FolderSurvey> folders_;
  OpenRun run_;
};

}  // namespace

std::optional<OpenRun> open_run(const DiskStoreOptions& options) {
  return RunOpener(options).open();
}

}  // namespace tilecensus
