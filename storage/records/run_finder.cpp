#include "storage/records/run_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "storage/records/disk_store.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// If as many folders were given as the run has, the fault lies with the disk and not with the request.
[[noreturn]] void throw_missing_folder(const Checkpoint& run, std::size_t index, std::size_t folders_given) {
  const std::string folder = run.folders[index].string();
  if (folders_given < run.folders.size()) {
    throw InputError(fmt::format("the run also uses the folder {}; give all {} of its folders", folder,
                                 run.folders.size()));
  }
  throw DamageError(fmt::format(
      "the run's folder {} is missing, or has lost its file {}; mount it, or restore it from a copy", folder,
      label_name(run.run, index).text()));
}

/// Throws if the folder holds part of a run, given that no folder holds a checkpoint.
void refuse_remains(FileSystem& file_system, const FolderSurvey& folder, std::size_t folders_given) {
  if (const auto label = folder.label(); label && label->number != 0) {
    throw_missing_folder(read_checkpoint_file(file_system, folder.path / label->text()), 0, folders_given);
  }
  for (const RunFileName& name : folder.run_files) {
    if (name.kind != RunFileName::Kind::draft) {
      throw_damage(folder.path / checkpoint_name,
                   fmt::format("it is missing, though {} is there", name.text()));
    }
  }
}

void refuse_other_runs(const FolderSurvey& folder, const FolderSurvey& home, RunId run) {
  const auto is_of_another_run = [&](const RunFileName& name) {
    return name.kind == RunFileName::Kind::label && name.run != run;
  };
  if (&folder == &home) {
    if (const auto label = home.label(); label && !home.holds(label_name(run, 0)) && label->run != run) {
      throw_damage(home.path / checkpoint_name, "it belongs to another run than the files beside it");
    }
  } else if (folder.checkpoint ||
             std::any_of(folder.run_files.begin(), folder.run_files.end(), is_of_another_run)) {
    throw InputError(
        fmt::format("{} and {} hold different runs, or copies of one; give the folders of one run",
                    home.path.string(), folder.path.string()));
  }
}

}  // namespace

std::optional<Checkpoint> find_checkpoint(FileSystem& file_system, const std::vector<FolderSurvey>& folders) {
  for (const FolderSurvey& home : folders) {
    if (home.checkpoint) {
      for (const FolderSurvey& folder : folders) {
        refuse_other_runs(folder, home, home.checkpoint->run);
      }
      return home.checkpoint;
    }
  }
  // The folder that should have held the checkpoint gives the better account of its loss.
  for (const FolderSurvey& folder : folders) {
    if (const auto label = folder.label(); label && label->number == 0) {
      refuse_remains(file_system, folder, folders.size());
    }
  }
  for (const FolderSurvey& folder : folders) {
    refuse_remains(file_system, folder, folders.size());
  }
  return std::nullopt;
}

std::vector<FolderSurvey> order_folders(const Checkpoint& checkpoint, std::vector<FolderSurvey> folders) {
  const std::size_t folders_given = folders.size();
  std::vector<FolderSurvey> ordered;
  for (std::size_t index = 0; index < checkpoint.folders.size(); ++index) {
    const RunFileName label = label_name(checkpoint.run, index);
    const auto found = std::find_if(folders.begin(), folders.end(), [&](const FolderSurvey& folder) {
      return index == 0 ? folder.checkpoint.has_value() : folder.holds(label);
    });
    if (found == folders.end()) {
      throw_missing_folder(checkpoint, index, folders_given);
    }
    ordered.push_back(std::move(*found));
    folders.erase(found);
  }
  if (!folders.empty()) {
    throw InputError(
        fmt::format("{} is not a folder of the run in {}; a run keeps the folders that it began with",
                    folders.front().path.string(), ordered.front().path.string()));
  }
  return ordered;
}

std::vector<std::filesystem::path> locate_folders(FileSystem& file_system, const FolderSurvey& known) {
  const auto label = known.label();
  if (!label) {
    return {known.path};
  }
  const auto label_path = known.path / label->text();
  const auto folders = read_checkpoint_file(file_system, label_path).folders;
  if (label->number >= folders.size()) {
    throw_damage(label_path, "its run has no such folder");
  }
  const auto has_label = [&](const std::filesystem::path& folder, std::size_t index) {
    return file_system.open(folder / label_name(label->run, index).text(), Access::read) != nullptr;
  };
  const auto& former_place = folders[label->number];
  const bool is_copy = known.path != former_place && has_label(former_place, label->number);
  std::vector<std::filesystem::path> found;
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const auto moved = file_system.resolve(known.path / folders[index].lexically_relative(former_place));
    const auto& place = index == label->number || has_label(moved, index) ? moved : folders[index];
    if (!is_copy || place != folders[index]) {
      found.push_back(place);
    }
  }
  return found;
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
  for (const StoredRecord& record : checkpoint->records) {
    snapshot.records.push_back(record.info);
  }
  for (const FrontierFile& file : checkpoint->files) {
    snapshot.usage.bytes += file.length;
  }
  snapshot.usage.peak_bytes = checkpoint->peak_bytes;
  snapshot.live = file_system.has_writer(surveys.front().path);
  return snapshot;
}

}  // namespace tilecensus
